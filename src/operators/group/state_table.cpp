#include "operators/group/state_table.hpp"

#include <algorithm>

namespace samovar::grouping {
namespace {

size_t rounded_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

}  // namespace

size_t StateTable::add_state(size_t size, size_t alignment) {
  constexpr size_t cache_line = 64;
  const size_t offset = rounded_up(used_, alignment);
  used_ = offset + size;
  alignment_ = std::max(alignment_, alignment);
  // A little padding keeps a group within one line.
  stride_ = rounded_up(used_, used_ > cache_line * 3 / 4 && used_ < cache_line ? cache_line : alignment_);
  return offset;
}

void StateTable::grow(size_t groups) {
  for (; first_of(segment_count_) < groups; ++segment_count_) {
    segments_[segment_count_] = Buffer((first_of(segment_count_ + 1) - first_of(segment_count_)) * stride_);
  }
}

}  // namespace samovar::grouping
