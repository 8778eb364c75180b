#include "operators/sort/runs.hpp"

#include <algorithm>

namespace samovar::sorting {

RowBlock write_block(Bucket bucket, BlockWriter& writer) {
  bucket.sort();
  return writer.write(bucket.bring_together());
}

RunMerger::RunMerger(std::span<const Run> runs, size_t bucket_rows, Ports& ports) : bucket_rows_(bucket_rows) {
  for (const Run& run : runs) cursors_.emplace_back(run, ports);
}

// Looks a few rows ahead in every run. The lowest key seen there is a bound up to which all rows are at hand.
bool RunMerger::take_round(Bucket& bucket, std::vector<Owner>& blocks) {
  std::erase_if(cursors_, [](BlockCursor& cursor) { return cursor.rows().empty(); });
  if (cursors_.empty()) return false;
  const size_t reach = std::max<size_t>(bucket_rows_ / cursors_.size(), 1);
  std::vector<std::span<const char* const>> ahead;
  for (BlockCursor& cursor : cursors_) {
    ahead.push_back(cursor.rows().first(std::min(reach, cursor.rows().size())));
    __builtin_prefetch(ahead.back().back());
  }
  const auto last_key = [](std::span<const char* const> rows) { return RowPacker::key_of(rows.back()); };
  const size_t lowest = std::ranges::min_element(ahead, {}, last_key) - ahead.begin();
  const std::string_view bound = last_key(ahead[lowest]);
  for (size_t i = 0; i < ahead.size(); ++i) {
    const auto end = std::ranges::partition_point(ahead[i], [&](const char* row) {
      const int order = RowPacker::key_of(row).compare(bound);
      return order < 0 || (order == 0 && i <= lowest);
    });
    if (end == ahead[i].begin()) continue;
    bucket.rows.insert(bucket.rows.end(), ahead[i].begin(), end);
    cursors_[i].skip(end - ahead[i].begin());
    blocks.push_back(cursors_[i].owner());
  }
  return true;
}

Bucket RunMerger::next() {
  const auto blocks = std::make_shared<std::vector<Owner>>();
  Bucket bucket{.owner = blocks};
  while (2 * bucket.rows.size() < bucket_rows_ && take_round(bucket, *blocks)) {
  }
  return bucket;
}

}  // namespace samovar::sorting
