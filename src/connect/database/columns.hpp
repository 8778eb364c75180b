#pragma once

#include "connect/database/settings.hpp"
#include "data/schema.hpp"

namespace samovar::db {

// What a database keeps in a column.
enum class Storage {
  Text,
  PaddedText,
  Integer,
  Decimal,
  Real,
  Money,
  Boolean,
  Bits,
  Year,
  Day,
  Time,
  Timestamp,
  ZonedTimestamp,
  AnyTime,  // SQLite's: text, milliseconds since 1970 or a Julian day.
  Binary,
  Other,  // Read as text.
};

struct ColumnInfo {
  Field field;  // What its values are read as. A reader may change the type.
  Storage storage = Storage::Other;
  int scale = -1;  // The digits that it keeps after the point, also of seconds. Negative when unknown or unlimited.
};
using Columns = std::vector<ColumnInfo>;

// The field follows from the storage, the number of characters or digits, and the scale. Negative means undeclared.
ColumnInfo make_column(std::string name, Storage storage, int64_t length = -1, int scale = -1);
// An integer with more digits than 64 bits are sure to hold.
ColumnInfo make_wide_integer(std::string name);

// Applies what the settings say of types and masks.
void adapt(Columns& columns, const Settings& settings);
// A name that is taken gets a suffix.
Schema schema_of(const Columns& columns);

}  // namespace samovar::db
