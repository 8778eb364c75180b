#pragma once

#include "base/memory_budget.hpp"
#include "engine/operator.hpp"
#include "operators/sort/runs.hpp"

namespace samovar::sorting {

// The one sort: stable, parallel, and on disk past the memory budget. Used on a stage's thread.
class Sorter {
 public:
  Sorter(std::shared_ptr<const RowPacker> packer, Ports& ports);

  void add(PackedRows rows);
  // Emits all rows on the stage's first output.
  void emit();
  // The same, quicker, for rows that were added in their order.
  void emit_as_added();

 private:
  size_t bucket_rows() const;
  std::vector<LateBucket> take_buckets();
  void write_run(const std::vector<LateBucket>& buckets, Run& run);
  void spill();
  void merge_until_few_runs();
  void emit(LateBucket bucket);

  std::shared_ptr<const RowPacker> packer_;
  Ports& ports_;
  std::shared_ptr<Reservation> memory_;
  std::vector<PackedRows> blocks_;
  size_t held_bytes_ = 0, all_rows_ = 0, all_bytes_ = 0;
  std::optional<BlockWriter> writer_;
  std::vector<Run> runs_;
};

}  // namespace samovar::sorting
