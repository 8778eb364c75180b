#pragma once

#include "data/column.hpp"

namespace samovar {

// Where a row was read: a file's number in the run (see RunContext::origins) and a line of it, in one integer.
constexpr int origin_line_bits = 40;
constexpr int64_t make_origin(size_t file, uint64_t line) {
  return static_cast<int64_t>(file << origin_line_bits | line);
}
constexpr size_t origin_file(int64_t origin) { return origin >> origin_line_bits; }
constexpr uint64_t origin_line(int64_t origin) { return origin & ((int64_t{1} << origin_line_bits) - 1); }

// Some consecutive rows of a stream. Copying one copies no values. A column that nothing downstream reads may be
// a constant null, whatever its rows held.
struct Batch {
  size_t rows = 0;
  std::vector<Column> columns;
  Column origins{Type::Integer};  // For messages about a row. Null where a row comes from no file.

  // `selection` may hold no_row.
  Batch select(std::span<const RowIndex> selection) const;
  Batch slice(size_t first, size_t count) const;
  // About how many bytes the values take when written out.
  size_t value_bytes() const;
};

// The batches have the same types, and there is at least one.
Batch concatenate(std::span<const Batch> batches);

// The rows for which a boolean column is `wanted`. A null counts as false.
Selection rows_where(const Column& condition, size_t rows, bool wanted = true);

}  // namespace samovar
