#pragma once

#include "base/error.hpp"
#include "connect/database/results.hpp"
#include "data/time/time_zone.hpp"

namespace samovar::db {

// Turns cells into batches of the columns' fields. Many threads may use one.
class Decoder {
 public:
  Decoder(Columns columns, const Settings& settings);
  // Reads the first columns as these fields, and leaves out the others. Throws if there are too few.
  Decoder(Columns columns, const Schema& fields, const Settings& settings);

  const Columns& columns() const { return columns_; }
  Schema fields() const { return schema_of({columns_.begin(), columns_.begin() + kept_}); }
  // Throws for a value that its field's type cannot hold.
  Batch decode(const Cells& cells) const;

 private:
  enum class ZeroDates { Refused, Null, Rounded };

  template <class T>
  Column decode_column(const Cells& cells, size_t index) const;
  std::optional<Timestamp> read_time(std::string_view text, Storage storage) const;
  Error unreadable(const ColumnInfo& column, std::string_view text) const;

  Columns columns_;
  size_t kept_;
  std::string connection_name_;
  TimeZone zone_;
  ZeroDates zero_dates_ = ZeroDates::Refused;
};

// SQLite's numbers below this are Julian days, and the others milliseconds since 1970.
constexpr double last_julian_day = 5'373'485;

}  // namespace samovar::db
