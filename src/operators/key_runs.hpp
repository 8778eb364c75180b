#pragma once

#include <optional>

#include "data/column.hpp"

namespace samovar {

// Finds where the key changes in a stream. starts_of may run on any thread; the rest sees the batches in order.
class KeyRuns {
 public:
  // The rows, other than the first, whose key is not that of the row before.
  static Selection starts_of(const Column& keys, size_t rows);

  // Whether this batch's first row has the key of the last row before it.
  bool continues_into(const Column& keys, size_t rows);

 private:
  std::optional<Column> last_key_;
};

// Each row's run, counted from 0, for the rows from `first` to `end`.
Selection number_runs(std::span<const RowIndex> starts, RowIndex first, RowIndex end);

}  // namespace samovar
