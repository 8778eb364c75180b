#pragma once

#include <array>
#include <bit>

#include "base/buffer.hpp"

namespace samovar::grouping {

// Uninitialised memory in which the states of all of a group's aggregates lie side by side, so that a row costs one
// cache miss. A state never moves.
class StateTable {
 public:
  // Gives each group `size` more bytes, and returns where they start. Only before grow().
  size_t add_state(size_t size, size_t alignment);

  void grow(size_t groups);
  char* of(size_t group) const {
    const size_t segment = std::bit_width(group | 1) - 1;
    return segments_[segment].data() + ((group - first_of(segment)) * stride_);
  }
  size_t stride() const { return stride_; }

 private:
  // Each is as large as all before it.
  static size_t first_of(size_t segment) { return (size_t{1} << segment) & ~size_t{1}; }

  std::array<Buffer, 32> segments_;
  size_t segment_count_ = 0, used_ = 0, alignment_ = 1, stride_ = 0;
};

}  // namespace samovar::grouping
