#include "base/buffer.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

namespace samovar {
namespace {

constexpr size_t huge_page = size_t{2} << 20;

// Large buffers are mapped: huge pages cut their faults and TLB misses, and they leave the process when freed.
bool is_mapped(size_t size) { return size + Buffer::padding >= 2 * huge_page; }
size_t mapped_size(size_t size) { return (size + Buffer::padding + huge_page - 1) & ~(huge_page - 1); }

char* map_aligned(size_t size) {
  void* mapped = mmap(nullptr, size + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  const size_t head = -reinterpret_cast<uintptr_t>(mapped) & (huge_page - 1);
  char* start = static_cast<char*>(mapped) + head;
  if (head > 0) munmap(mapped, head);
  munmap(start + size, huge_page - head);
  madvise(start, size, MADV_HUGEPAGE);
  return start;
}

}  // namespace

Buffer::Buffer(size_t size)
    : data_(is_mapped(size) ? map_aligned(mapped_size(size)) : static_cast<char*>(std::malloc(size + padding))),
      size_(size) {
  if (data_ == nullptr) throw std::bad_alloc();
}

Buffer::~Buffer() {
  if (is_mapped(size_)) {
    munmap(data_, mapped_size(size_));
  } else {
    std::free(data_);
  }
}

Buffer Buffer::zeroed(size_t size) {
  Buffer buffer(size);
  if (!is_mapped(size)) std::memset(buffer.data_, 0, size);
  return buffer;
}

void Buffer::grow(size_t size, size_t used) {
  if (size <= size_ && data_ != nullptr) return;
  Buffer larger(std::max(size, 2 * size_));
  if (used > 0) std::memcpy(larger.data_, data_, used);
  *this = std::move(larger);
}

void tune_allocator() {
  mallopt(M_MMAP_THRESHOLD, 2 * huge_page);
  mallopt(M_TRIM_THRESHOLD, 8 * huge_page);
  mallopt(M_TOP_PAD, huge_page / 2);
}

}  // namespace samovar
