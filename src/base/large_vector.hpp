#pragma once

#include <cstddef>
#include <vector>

namespace samovar {

// The memory behind a Buffer.
char* allocate_padded(size_t size);
void free_padded(char* bytes, size_t size);

template <class T>
struct LargeAllocator {
  using value_type = T;

  LargeAllocator() = default;
  template <class Other>
  explicit LargeAllocator(const LargeAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) { return reinterpret_cast<T*>(allocate_padded(count * sizeof(T))); }
  void deallocate(T* items, size_t count) { free_padded(reinterpret_cast<char*>(items), count * sizeof(T)); }
  bool operator==(const LargeAllocator&) const = default;
};

// For millions of items that are reached at random: it lies in huge pages, and leaves the process when freed.
template <class T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

}  // namespace samovar
