#include "data/row_errors.hpp"

#include <numeric>

namespace samovar {

void RowErrors::remove_from(Selection& selection) const {
  if (errors_.empty()) return;
  std::vector<bool> failed;
  for (const RowError& error : errors_) {
    if (error.row >= failed.size()) failed.resize(error.row + 1);
    failed[error.row] = true;
  }
  std::erase_if(selection, [&](RowIndex row) { return row < failed.size() && failed[row]; });
}

Selection RowErrors::survivors(size_t rows) const {
  Selection selection(rows);
  std::iota(selection.begin(), selection.end(), 0);
  remove_from(selection);
  return selection;
}

}  // namespace samovar
