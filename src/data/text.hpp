#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace samovar {

template <class T>
T load(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}
template <class T>
void store(void* bytes, const T& value) {
  std::memcpy(bytes, &value, sizeof value);
}

// A string or binary value in 16 bytes: its size, then either up to 12 bytes padded with zeros, or its first four
// bytes and a pointer to the whole. What it points to lies in a Buffer, so reading past its end is allowed.
//
// The bytes of a short value are inside this object: a view of a temporary Text dangles.
class Text {
 public:
  static constexpr size_t inline_capacity = 12;

  Text() = default;
  // Refers to bytes inside a Buffer, which the column must keep alive.
  Text(const char* bytes, size_t size) {
    static constexpr auto masks = [] {
      std::array<std::array<uint64_t, 2>, inline_capacity + 2> table{};
      for (size_t n = 0; n < table.size(); ++n) {
        table[n][0] = n >= 4 ? 0xFFFF'FFFF : (uint64_t{1} << (8 * n)) - 1;
        table[n][1] = n <= 4 || n > inline_capacity ? 0 : ~uint64_t{0} >> (8 * (inline_capacity - n));
      }
      return table;
    }();
    // No branch: whether a value is short cannot be predicted.
    const auto& mask = masks[size > inline_capacity ? inline_capacity + 1 : size];
    const uint64_t is_long = -static_cast<uint64_t>(size > inline_capacity);
    head_ = size | (load<uint32_t>(bytes) & mask[0]) << 32;
    tail_ = (load<uint64_t>(bytes + 4) & mask[1]) | (reinterpret_cast<uintptr_t>(bytes) & is_long);
  }
  // A short value from its bytes 0 to 7 and 8 to 11, which are zero past `size`.
  static Text from_words(uint64_t first, uint32_t second, size_t size) {
    Text text;
    text.head_ = size | first << 32;
    text.tail_ = first >> 32 | uint64_t{second} << 32;
    return text;
  }

  size_t size() const { return static_cast<uint32_t>(head_); }
  bool empty() const { return size() == 0; }
  bool is_inline() const { return size() <= inline_capacity; }
  const char* data() const {
    const uint64_t is_long = -static_cast<uint64_t>(!is_inline());
    const uintptr_t own = reinterpret_cast<uintptr_t>(this) + 4;
    return reinterpret_cast<const char*>((tail_ & is_long) | (own & ~is_long));  // NOLINT(performance-no-int-to-ptr)
  }
  std::string_view view() const& { return {data(), size()}; }
  std::string_view view() const&& = delete;

  // The two halves, for hashing and for parsing short values in registers.
  uint64_t head() const { return head_; }
  uint64_t tail() const { return tail_; }

  friend bool operator==(const Text& a, const Text& b) {
    if (a.head_ != b.head_) return false;
    return a.tail_ == b.tail_ || (!a.is_inline() && std::memcmp(a.data(), b.data(), a.size()) == 0);
  }

 private:
  uint64_t head_ = 0, tail_ = 0;
};

// Copies in whole blocks: may read and write up to 31 bytes past the ends, so both must lie in Buffers.
inline char* copy_padded(char* out, const char* bytes, size_t size) {
  size_t done = 0;
  do {
    std::memcpy(out + done, bytes + done, 32);
  } while ((done += 32) < size);
  return out + size;
}

}  // namespace samovar
