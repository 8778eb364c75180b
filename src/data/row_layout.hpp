#pragma once

#include "data/batch.hpp"
#include "data/schema.hpp"

namespace samovar {

// Rows packed one after another, for operators that hold many and fetch them in another order: a row costs one or two
// cache misses instead of one for each column. Packed rows hold no pointers, so spill files have the same form.
//
// A row is its size in four bytes, then each kept value and the origin. A value starts with a byte that is 0 for null
// and otherwise one more than the number of bytes that follow; for long text it is 255 and four bytes give the number.
class RowLayout {
 public:
  // Columns that are not `kept` take no room, and come back as nulls. An empty set keeps all.
  explicit RowLayout(std::vector<Type> types, ColumnSet kept = {});

  size_t packed_size(const Batch& batch) const;
  // `out` lies in a Buffer, and up to 32 bytes after the rows are overwritten.
  void pack(const Batch& batch, char* out) const;
  // A null pointer gives a row of nulls. Long text stays where it is, kept alive by `owner`.
  Batch unpack(std::vector<const char*> rows, const Owner& owner) const;

  static size_t size_of(const char* row) { return load<uint32_t>(row); }
  // The start of each row of packed `bytes`.
  static void list_rows(std::string_view bytes, std::vector<const char*>& rows);
  // The value of the first column, which must be kept, stored as text and not null.
  static std::string_view leading_text(const char* row) {
    const auto tag = static_cast<uint8_t>(row[4]);
    return tag != long_text ? std::string_view(row + 5, tag - 1) : std::string_view(row + 9, load<uint32_t>(row + 5));
  }

  static constexpr uint8_t long_text = 255;

 private:
  std::vector<const Column*> kept_columns(const Batch& batch) const;

  std::vector<Type> types_;
  ColumnSet kept_;
};

}  // namespace samovar
