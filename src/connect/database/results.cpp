#include "connect/database/results.hpp"

#include <utility>

#include "base/error.hpp"

namespace samovar::db {

void Results::flush() {
  if (!receiver_ || cells.owners.empty()) return;
  Cells full = std::exchange(cells, {});
  if (full.owners.size() == chunk_rows_) {
    cells.reserve(full.used + (full.used / 8));
    cells.spans.reserve(full.spans.size());
  }
  was_abandoned_ = true;
  receiver_(std::move(full));
  was_abandoned_ = false;
}

void Results::start_rows(size_t width, const std::function<Columns()>& describe) {
  if (columns.size() == width) return;
  if (!columns.empty() && !has_own_columns_) {
    was_abandoned_ = true;
    throw environment("the query gave {} columns where {} were expected", width, columns.size());
  }
  flush();
  cells = {};
  columns = describe();
  has_own_columns_ = true;
}

void Results::end_row() {
  constexpr size_t chunk_bytes = size_t{2} << 20;
  cells.owners.push_back(counts.size());
  ++rows;
  ++rows_of_run_;
  if (cells.owners.size() >= chunk_rows_ || cells.used >= chunk_bytes) flush();
}

void Results::end_run(int64_t changed_rows) {
  counts.push_back(changed_rows);
  rows_of_run_ = 0;
}

void Results::drop_run() {
  while (!cells.owners.empty() && cells.owners.back() == counts.size()) cells.owners.pop_back();
  cells.spans.resize(cells.owners.size() * columns.size());
  rows_of_run_ = 0;
}

}  // namespace samovar::db
