#pragma once

#include "base/byte_stream.hpp"
#include "data/batch.hpp"
#include "data/row_errors.hpp"
#include "data/schema.hpp"

// What Kettle's "Serialize to file" puts into a gzip file: the fields, and then the rows, as Java's DataOutput spells
// them. The layout is that of Kettle 7 to 9.
namespace samovar::cube {

// It describes converted values, also for a field that is unconverted.
std::string header_of(const Schema& schema);
std::string bytes_of(const Batch& rows);

// Rows that are cut into values, and that any thread may turn into columns.
struct Rows {
  Batch columns(const Schema& schema, RowErrors& errors) const;

  size_t count = 0;
  std::string bytes;
  std::vector<size_t> values;  // Where each starts, row by row. 0 is null.
};

class Reader {
 public:
  explicit Reader(ByteSource& source);

  const Schema& schema() const { return schema_; }
  // None at the end.
  Rows next(size_t most_rows);

 private:
  bool has(size_t size);
  std::string_view take(size_t size);
  int32_t take_integer();
  std::string take_text();
  Field take_field(bool may_be_lazy);

  ByteSource& source_;
  std::string buffer_;
  size_t at_ = 0;
  Schema schema_;
};

}  // namespace samovar::cube
