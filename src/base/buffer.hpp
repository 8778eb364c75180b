#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

namespace samovar {

// Uninitialised bytes, aligned for any scalar. `padding` more bytes after the end may be read and overwritten, so
// that kernels can load and store whole words.
class Buffer {
 public:
  static constexpr size_t padding = 64;

  Buffer() = default;
  explicit Buffer(size_t size);
  Buffer(Buffer&& other) noexcept : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Buffer();

  static Buffer zeroed(size_t size);

  char* data() const { return data_; }
  size_t size() const { return size_; }
  std::string_view view() const { return {data_, size_}; }
  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data_);
  }
  // Makes the buffer at least `size` long, by doubling, and keeps its first `used` bytes.
  void grow(size_t size, size_t used);

 private:
  char* data_ = nullptr;
  size_t size_ = 0;
};

// Keeps the memory of freed batches for the next ones, instead of returning it to the system and faulting it in again.
void tune_allocator();

}  // namespace samovar
