#include "operators/sort/runs.hpp"

#include <algorithm>

namespace samovar::sorting {

SpillFile::Extent write_block(Bucket bucket, SpillFile& file) {
  bucket.sort();
  size_t size = 0;
  for (const char* row : bucket.rows) size += RowLayout::size_of(row);
  const Buffer block(size);
  char* out = block.data();
  for (const char* row : bucket.rows) out = copy_padded(out, row, RowLayout::size_of(row));
  return file.append(block.view());
}

RunMerger::RunMerger(std::span<const Run> runs, size_t bucket_rows) : bucket_rows_(bucket_rows) {
  for (const Run& run : runs) cursors_.push_back({&run});
}

bool RunMerger::Cursor::load() {
  while (position == rows.size() && next_block < run->blocks.size()) {
    block = std::make_shared<Buffer>(run->file->read(run->blocks[next_block++]));
    rows.clear();
    RowLayout::list_rows(block->view(), rows);
    position = 0;
  }
  return position < rows.size();
}

// Looks a few rows ahead in every run. The lowest key seen there is a bound up to which all rows are at hand.
bool RunMerger::take_round(Bucket& bucket, std::vector<Owner>& blocks) {
  for (auto cursor = cursors_.begin(); cursor != cursors_.end();)
    cursor = cursor->load() ? cursor + 1 : cursors_.erase(cursor);
  if (cursors_.empty()) return false;
  const size_t reach = std::max<size_t>(bucket_rows_ / cursors_.size(), 1);
  const auto end_of = [&](const Cursor& cursor) {
    return cursor.rows.begin() + std::min(cursor.position + reach, cursor.rows.size());
  };
  const auto last_key = [&](const Cursor& cursor) { return RowPacker::key_of(end_of(cursor)[-1]); };
  const auto lowest = std::ranges::min_element(cursors_, {}, last_key);
  const std::string_view bound = last_key(*lowest);
  for (auto cursor = cursors_.begin(); cursor != cursors_.end(); ++cursor) {
    const auto is_taken = [&](const char* row) {
      const int order = RowPacker::key_of(row).compare(bound);
      return order < 0 || (order == 0 && cursor <= lowest);
    };
    const auto first = cursor->rows.cbegin() + cursor->position;
    if (!is_taken(*first)) continue;
    const auto end = std::partition_point(first, end_of(*cursor), is_taken);
    bucket.rows.insert(bucket.rows.end(), first, end);
    cursor->position += end - first;
    blocks.push_back(cursor->block);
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
