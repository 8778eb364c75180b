#include "operators/database/unchanged_rows.hpp"

namespace samovar {

UnchangedRows::UnchangedRows(const db::Target& target, const Search& search, Expr differs, MemoryBudget& memory)
    : target_(target), differs_(std::move(differs)), table_(target, search, {}, memory) {
  constexpr uint64_t fewest_bytes_for_row = 100;
  if (target.facts.rows * fewest_bytes_for_row > memory.limit()) state_ = State::TooLarge;
}

void UnchangedRows::load_if_cheaper(db::Connection& connection, uint64_t needless_lookups) {
  constexpr uint64_t price = 12, fewest_lookups = 200;
  if (needless_lookups < fewest_lookups || needless_lookups * price < target_.facts.rows) return;
  // The catalogue's number of rows may be far too low.
  state_ = table_.load_all(connection, needless_lookups * price * 4) ? State::Loaded : State::TooLarge;
  is_written_.resize(table_.rows_read);
}

std::vector<bool> UnchangedRows::find(db::Connection& connection, const Batch& values, uint64_t needless_lookups) {
  std::vector<bool> is_unchanged(values.rows);
  if (state_ == State::Waiting) load_if_cheaper(connection, needless_lookups);
  if (state_ != State::Loaded) return is_unchanged;
  db::Refusals none;
  const CachedFinder::Found found = table_.find(connection, values, false, none);
  Batch both = values;
  both.columns.resize(target_.values.size());
  both.columns.insert(both.columns.end(), found.rows.columns.begin(), found.rows.columns.end());
  RowErrors unreadable;
  const Column differences = Evaluation(both, unreadable)(differs_);
  const ColumnView<bool> differs = differences.view<bool>();
  for (const RowIndex row : unreadable.survivors(values.rows))
    is_unchanged[row] = found.counts[row] == 1 && !differs[row];
  for (size_t row = 0; row < values.rows; ++row) {
    const RowIndex key = found.keys[row];
    if (key == no_row) continue;
    if (is_written_[key]) is_unchanged[row] = false;
    is_written_[key] = !is_unchanged[row];
  }
  return is_unchanged;
}

}  // namespace samovar
