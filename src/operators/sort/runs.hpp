#pragma once

#include "base/spill_file.hpp"
#include "operators/sort/bucket.hpp"

namespace samovar::sorting {

// Sorted rows on disk, in blocks.
struct Run {
  std::shared_ptr<SpillFile> file;
  std::vector<SpillFile::Extent> blocks;
};

// Sorts the bucket and writes it as one block.
SpillFile::Extent write_block(Bucket bucket, SpillFile& file);

// Cuts runs into buckets, in order, with one block of each run in memory. No row is compared here: sorting a bucket on
// the pool is as quick as merging it would be. Of equal keys, those of an earlier run come first.
class RunMerger {
 public:
  RunMerger(std::span<const Run> runs, size_t bucket_rows);

  // Has no rows at the end.
  Bucket next();

 private:
  struct Cursor {
    const Run* run;
    size_t next_block = 0;
    std::shared_ptr<Buffer> block;
    std::vector<const char*> rows;
    size_t position = 0;

    bool load();
  };

  bool take_round(Bucket& bucket, std::vector<Owner>& blocks);

  std::vector<Cursor> cursors_;
  size_t bucket_rows_;
};

}  // namespace samovar::sorting
