#include "base/buffer.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

#include "base/large_vector.hpp"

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

char* allocate_padded(size_t size) {
  char* bytes =
      is_mapped(size) ? map_aligned(mapped_size(size)) : static_cast<char*>(std::malloc(size + Buffer::padding));
  if (bytes == nullptr) throw std::bad_alloc();
  return bytes;
}

void free_padded(char* bytes, size_t size) {
  if (is_mapped(size)) {
    munmap(bytes, mapped_size(size));
  } else {
    std::free(bytes);
  }
}

Buffer::Buffer(size_t size) : data_(allocate_padded(size)), size_(size) {}

Buffer::~Buffer() { free_padded(data_, size_); }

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
