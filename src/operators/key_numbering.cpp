#include "operators/key_numbering.hpp"

#include "engine/run_context.hpp"

namespace samovar {

Selection KeyNumbering::number(Batch& batch, size_t other_bytes) {
  ports_.throw_if_cancelled();
  if (!overflow_) {
    const bool fits = memory_.resize(table_.bytes_with(batch.rows) + other_bytes);
    if (fits || table_.size() == 0) return table_.insert(batch.columns[0], batch.rows);
    overflow_ = std::make_unique<Partitions>(0, level_, ports_.run().spill_folder);
  }
  Selection numbers = table_.find(batch.columns[0], batch.rows), known, unknown;
  for (RowIndex row = 0; row < batch.rows; ++row) (numbers[row] == no_row ? unknown : known).push_back(row);
  std::erase(numbers, no_row);
  overflow_->add(batch.select(unknown));
  batch = batch.select(known);
  return numbers;
}

std::unique_ptr<Partitions> KeyNumbering::finish() {
  table_ = {};
  return std::move(overflow_);
}

}  // namespace samovar
