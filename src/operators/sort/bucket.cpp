#include "operators/sort/bucket.hpp"

#include <algorithm>
#include <bit>

#include "data/key_order.hpp"

// A radix sort from the most significant bit, on eight bytes of the keys at a time.
namespace samovar::sorting {
namespace {

constexpr size_t few = 12;

struct Entry {
  uint64_t word;
  const char* row;
};

// Entries whose keys agree before `depth`, with their words loaded from there.
struct Range {
  Entry* first;
  size_t count, depth;
};

bool is_before(const Entry& a, const Entry& b) {
  return a.word != b.word ? a.word < b.word : RowPacker::key_of(a.row) < RowPacker::key_of(b.row);
}

void insertion_sort(Entry* entries, size_t count) {
  for (size_t i = 1; i < count; ++i) {
    if (!is_before(entries[i], entries[i - 1])) continue;
    const Entry entry = entries[i];
    size_t place = i;
    do {
      entries[place] = entries[place - 1];
    } while (--place > 0 && is_before(entry, entries[place - 1]));
    entries[place] = entry;
  }
}

class RadixSort {
 public:
  explicit RadixSort(std::vector<Entry>& entries) : scratch_(entries.size() * sizeof(Entry)) {
    ranges_.push_back({entries.data(), entries.size(), 0});
    while (!ranges_.empty()) {
      const Range range = ranges_.back();
      ranges_.pop_back();
      sort(range);
    }
  }

 private:
  void sort(Range range) {
    const std::span entries(range.first, range.count);
    while (true) {
      uint64_t low = ~uint64_t{0}, high = 0;
      for (const Entry& entry : entries) {
        low = std::min(low, entry.word);
        high = std::max(high, entry.word);
      }
      if (low != high) return split(range, low, high);
      range.depth += sizeof(uint64_t);
      if (RowPacker::key_of(entries[0].row).size() <= range.depth) return;
      for (Entry& entry : entries) entry.word = key_word(RowPacker::key_of(entry.row), range.depth);
    }
  }

  void split(const Range& range, uint64_t low, uint64_t high) {
    const std::span entries(range.first, range.count);
    const int bits = std::clamp<int>(std::bit_width(range.count), 5, 13);
    const int shift = std::max<int>(std::bit_width(high - low) - bits, 0);
    ends_.assign(((high - low) >> shift) + 1, 0);
    for (const Entry& entry : entries) ++ends_[(entry.word - low) >> shift];
    uint32_t start = 0;
    const size_t known = ranges_.size();
    for (uint32_t& count : ends_) {
      if (count > few) ranges_.push_back({range.first + start, count, range.depth});
      start += std::exchange(count, start);
    }
    auto* sorted = scratch_.as<Entry>();
    for (const Entry& entry : entries) sorted[ends_[(entry.word - low) >> shift]++] = entry;
    std::copy_n(sorted, range.count, range.first);
    // All the small parts between two large ones in one go: no entry moves further than within its part.
    Entry* next = range.first;
    for (const Range& large : std::span(ranges_).subspan(known)) {
      insertion_sort(next, large.first - next);
      next = large.first + large.count;
    }
    insertion_sort(next, range.first + range.count - next);
  }

  Buffer scratch_;
  std::vector<uint32_t> ends_;
  std::vector<Range> ranges_;
};

}  // namespace

void Bucket::sort() {
  if (rows.size() < 2) return;
  constexpr size_t ahead = 16;
  std::vector<Entry> entries(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    const char* later = rows[std::min(i + ahead, rows.size() - 1)];
    __builtin_prefetch(later);
    __builtin_prefetch(later + 64);
    __builtin_prefetch(later + 128);
    entries[i] = {key_word(RowPacker::key_of(rows[i]), 0), rows[i]};
  }
  const RadixSort sorted(entries);
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = entries[i].row;
}

std::string_view Bucket::bring_together() {
  size_t size = 0;
  for (const char* row : rows) size += RowLayout::size_of(row);
  const auto block = std::make_shared<Buffer>(size);
  char* out = block->data();
  for (const char*& row : rows) row = std::exchange(out, copy_padded(out, row, RowLayout::size_of(row)));
  owner = block;
  return block->view();
}

}  // namespace samovar::sorting
