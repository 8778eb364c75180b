#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace samovar {

static_assert(std::endian::native == std::endian::little, "digits are handled eight to a word, first digit lowest");

template <class T, size_t Count>
constexpr std::array<T, Count> make_powers_of_ten() {
  std::array<T, Count> powers{1};
  for (size_t exponent = 1; exponent < Count; ++exponent) powers[exponent] = powers[exponent - 1] * 10;
  return powers;
}

inline constexpr auto powers_of_ten = make_powers_of_ten<uint64_t, 20>();
// Every power of ten that a double holds exactly.
inline constexpr auto exact_powers_of_ten = make_powers_of_ten<double, 23>();

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr uint64_t in_every_byte(uint8_t byte) { return 0x0101010101010101ULL * byte; }

// The high bit of each byte that is above 9.
constexpr uint64_t bytes_above_nine(uint64_t word) {
  return (((word & in_every_byte(0x7F)) + in_every_byte(0x76)) | word) & in_every_byte(0x80);
}

// Eight digit values (0 to 9), the most significant in the lowest byte, as a number.
constexpr uint32_t join_eight_digits(uint64_t digits) {
  digits = ((digits * 2561) >> 8) & 0x00FF00FF00FF00FFULL;
  digits = ((digits * 6553601) >> 16) & 0x0000FFFF0000FFFFULL;
  return (digits * 42949672960001ULL) >> 32;
}

// The reverse, for a value below 10^8.
constexpr uint64_t split_eight_digits(uint32_t value) {
  const uint64_t fours = (value / 10000) | (uint64_t{value % 10000} << 32);
  const uint64_t hundreds = ((fours * 10486) >> 20) & 0x0000007F0000007FULL;
  const uint64_t pairs = hundreds | ((fours - (hundreds * 100)) << 16);
  const uint64_t tens = ((pairs * 103) >> 10) & 0x000F000F000F000FULL;
  return tens | ((pairs - (tens * 10)) << 8);
}

inline uint64_t load_word(const char* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

inline void store_word(char* bytes, uint64_t word) { std::memcpy(bytes, &word, sizeof word); }

}  // namespace samovar
