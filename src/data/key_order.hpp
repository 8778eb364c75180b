#pragma once

#include "data/text.hpp"

// A key is the values of some fields as bytes (see expr/keys.hpp). Keys order as their bytes do, and none is the start
// of another, so padding with zeros changes neither order nor equality.
namespace samovar {

// Eight bytes of a key in a Buffer, from `offset` on, as a number that orders as they do.
inline uint64_t key_word(std::string_view key, size_t offset) {
  if (offset >= key.size()) return 0;
  const size_t left = key.size() - offset;
  const uint64_t kept = left >= 8 ? ~uint64_t{0} : ~(~uint64_t{0} >> (8 * left));
  return __builtin_bswap64(load<uint64_t>(key.data() + offset)) & kept;
}

inline int compare_keys(const Text& a, const Text& b) {
  if (!a.is_inline() || !b.is_inline()) return a.view().compare(b.view());
  const auto number = [](const Text& key) {
    return static_cast<unsigned __int128>(__builtin_bswap32(key.head() >> 32)) << 64 | __builtin_bswap64(key.tail());
  };
  return static_cast<int>(number(a) > number(b)) - static_cast<int>(number(a) < number(b));
}

}  // namespace samovar
