#pragma once

#include "operators/row_blocks.hpp"
#include "operators/sort/bucket.hpp"

namespace samovar::sorting {

// Sorted rows on disk.
using Run = std::vector<RowBlock>;

// Sorts the bucket and writes it as one block.
RowBlock write_block(Bucket bucket, BlockWriter& writer);

// Cuts runs into buckets, in order, with two blocks of each run in memory. No row is compared here: sorting a bucket on
// the pool is as quick as merging it would be. Of equal keys, those of an earlier run come first.
class RunMerger {
 public:
  RunMerger(std::span<const Run> runs, size_t bucket_rows, Ports& ports);

  // Has no rows at the end.
  Bucket next();

 private:
  bool take_round(Bucket& bucket, std::vector<Owner>& blocks);

  std::vector<BlockCursor> cursors_;
  size_t bucket_rows_;
};

}  // namespace samovar::sorting
