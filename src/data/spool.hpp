#pragma once

#include <deque>

#include "base/memory_budget.hpp"
#include "base/spill_file.hpp"
#include "data/row_layout.hpp"

namespace samovar {

// Batches kept for later: in memory while the budget allows, then in a temporary file. Thread-safe.
class Spool {
 public:
  Spool(RowLayout layout, MemoryBudget& budget, std::string spill_folder);

  // Returns the batch's index; they count from 0.
  size_t append(const Batch& batch);
  size_t size() const;
  Batch read(size_t index) const;
  // Reads a batch for the last time.
  Batch take(size_t index);

 private:
  struct Entry {
    std::shared_ptr<const Buffer> bytes;  // Unset when spilled.
    SpillFile::Extent extent;
  };

  const RowLayout layout_;
  const std::string spill_folder_;
  mutable std::mutex mutex_;
  Reservation memory_;
  std::deque<Entry> entries_;
  std::unique_ptr<SpillFile> file_;
};

}  // namespace samovar
