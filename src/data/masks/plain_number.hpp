#pragma once

// The quick way to read and write short numbers that are only a minus sign, digits and a decimal point. Text is held
// in a word of 8 or 16 bytes, first character lowest. Whatever these functions decline goes to NumberMask.

#include <algorithm>
#include <cmath>

#include "data/digits.hpp"
#include "data/scalars.hpp"

namespace samovar {

// magnitude x 10^-decimals
struct PlainNumber {
  uint64_t magnitude = 0;
  int decimals = 0;
  bool negative = false;

  static PlainNumber of(int64_t unscaled, int decimals) {
    return {unscaled < 0 ? -static_cast<uint64_t>(unscaled) : unscaled, decimals, unscaled < 0};
  }
  int64_t unscaled() const { return static_cast<int64_t>(negative ? -magnitude : magnitude); }
  // Correctly rounded: with a point there are at most 15 digits, so both operands are exact.
  double to_double() const {
    const double value = static_cast<double>(static_cast<int64_t>(magnitude)) / exact_powers_of_ten[decimals];
    return std::bit_cast<double>(std::bit_cast<uint64_t>(value) | (static_cast<uint64_t>(negative) << 63));
  }
};

// Up to 16 bytes, padded with zeros. A size of 0 means that the value was declined.
struct ShortText {
  UInt128 bytes = 0;
  uint32_t size = 0;
};

namespace plain_number {

template <class Word>
constexpr Word repeated(uint8_t byte) {
  return ~Word{0} / 255 * byte;
}

inline uint64_t non_digits(uint64_t word) { return bytes_above_nine(word); }
inline UInt128 non_digits(UInt128 word) {
  return bytes_above_nine(static_cast<uint64_t>(word)) | (UInt128{bytes_above_nine(word >> 64)} << 64);
}

inline uint64_t join(uint64_t digits) { return join_eight_digits(digits); }
inline uint64_t join(UInt128 digits) {
  return (join(static_cast<uint64_t>(digits)) * powers_of_ten[8]) + join_eight_digits(digits >> 64);
}

inline UInt128 split_sixteen_digits(uint64_t value) {
  return split_eight_digits(value / powers_of_ten[8]) | (UInt128{split_eight_digits(value % powers_of_ten[8])} << 64);
}

// Both leave at least one byte.
template <class Word>
int first_zero_bytes(Word word) {
  return std::countr_zero(word | (Word{1} << (8 * (sizeof(Word) - 1)))) / 8;
}
template <class Word>
int last_zero_bytes(Word word) {
  return std::countl_zero(word | 1) / 8;
}

inline constexpr auto first_bytes = [] {
  std::array<UInt128, 17> masks{};
  for (size_t count = 1; count < masks.size(); ++count) masks[count] = (masks[count - 1] << 8) | 0xFF;
  return masks;
}();

// The digits' values, right-aligned, with a minus sign turned into a zero.
template <class Word>
Word aligned_digits(Word bytes, uint32_t size, bool negative) {
  return (bytes ^ repeated<Word>('0') ^ (static_cast<uint32_t>(negative) * ('-' ^ '0'))) << (8 * (sizeof(Word) - size));
}

inline ShortText with_sign(UInt128 bytes, uint32_t size, bool negative) {
  const uint64_t all = -static_cast<uint64_t>(negative);
  const auto low = static_cast<uint64_t>(bytes);
  const uint64_t high = (static_cast<uint64_t>(bytes >> 64) << (all & 8)) | ((low >> 56) & all);
  return {(UInt128{high} << 64) | (low << (all & 8)) | ('-' & all), size + static_cast<uint32_t>(negative)};
}

}  // namespace plain_number

// `size` is from 1 to the size of the word.
template <class Word>
[[gnu::always_inline]] inline bool read_plain_integer(Word bytes, uint32_t size, PlainNumber& out) {
  out.negative = static_cast<char>(bytes) == '-';
  const Word digits = plain_number::aligned_digits(bytes, size, out.negative);
  out.magnitude = plain_number::join(digits);
  return plain_number::non_digits(digits) == 0 && size > static_cast<uint32_t>(out.negative);
}

template <class Word>
[[gnu::always_inline]] inline bool read_plain_number(Word bytes, uint32_t size, char point, PlainNumber& out) {
  out.negative = static_cast<char>(bytes) == '-';
  const Word digits = plain_number::aligned_digits(bytes, size, out.negative);
  const Word odd = plain_number::non_digits(digits) >> 7;
  const Word odd_byte = (odd << 8) - odd;
  const auto has_point = static_cast<uint32_t>(odd != 0);
  const Word before = odd - has_point;
  out.magnitude = plain_number::join((digits & ~(before | odd_byte)) | ((digits & before) << 8));
  out.decimals = plain_number::last_zero_bytes(odd) & -static_cast<int>(has_point);
  return ((odd & before) | ((digits ^ plain_number::repeated<Word>(point ^ '0')) & odd_byte)) == 0 &&
         size > has_point + static_cast<uint32_t>(out.negative);
}

// A mask such as `#`, `000`, `0.00` or `#.###`.
struct PlainNumberShape {
  char point;
  int min_integer, min_fraction, max_fraction;
};

class PlainNumberWriter {
 public:
  static constexpr int max_digits = 14;

  // The least numbers of digits must leave room in `max_digits`.
  explicit PlainNumberWriter(const PlainNumberShape& shape)
      : point_(plain_number::repeated<UInt128>(shape.point)),
        min_integer_(shape.min_integer),
        min_fraction_(shape.min_fraction),
        max_fraction_(shape.max_fraction),
        decimals_(std::min(max_fraction_, max_digits - std::max(min_integer_, 4))) {}

  [[gnu::always_inline]] ShortText write(int64_t value) const {
    using namespace plain_number;
    const PlainNumber number = PlainNumber::of(value, 0);
    if (number.magnitude >= powers_of_ten[8] || min_fraction_ != 0 || min_integer_ > 8) return write(number);
    const uint64_t digits = split_eight_digits(number.magnitude);
    const int skipped = std::min(first_zero_bytes(digits), 8 - min_integer_);
    return with_sign((digits | in_every_byte('0')) >> (8 * skipped), 8 - skipped, value < 0);
  }

  [[gnu::always_inline]] ShortText write(double value) const {
    const double magnitude = std::fabs(value);
    int decimals = decimals_;
    double scaled = magnitude * exact_powers_of_ten[decimals];
    while (!(scaled < exact_powers_of_ten[max_digits] - 1)) {
      if (decimals <= min_fraction_) return {};
      scaled = magnitude * exact_powers_of_ten[--decimals];
    }
    constexpr double rounder = 0x1p52;
    double rounded = (scaled + rounder) - rounder;
    if (std::fabs(scaled - rounded) == 0.5) [[unlikely]] {
      // The product's own rounding may have made the tie. Java has a rule of its own for ties next to zero.
      if (scaled < 1) return {};
      const double error = std::fma(magnitude, exact_powers_of_ten[decimals], -scaled);
      if (error != 0) rounded = scaled + std::copysign(0.5, error);
    }
    if (decimals < max_fraction_ && rounded / exact_powers_of_ten[decimals] != magnitude) return {};
    return lay_out({static_cast<uint64_t>(static_cast<int64_t>(rounded)), decimals, std::signbit(value)});
  }

  // Declines a number that would need rounding.
  ShortText write(PlainNumber number) const {
    if (number.decimals < 0 || number.decimals > decimals_) return {};
    const int padding = std::max(0, min_fraction_ - number.decimals);
    if (number.magnitude >= powers_of_ten[max_digits - padding]) return {};
    return lay_out({number.magnitude * powers_of_ten[padding], number.decimals + padding, number.negative});
  }

 private:
  [[gnu::always_inline]] ShortText lay_out(PlainNumber number) const {
    if (number.magnitude < powers_of_ten[8] && number.decimals + min_integer_ < 8) {
      return lay_out(split_eight_digits(number.magnitude), number.decimals, number.negative);
    }
    return lay_out(plain_number::split_sixteen_digits(number.magnitude), number.decimals, number.negative);
  }

  template <class Word>
  [[gnu::always_inline]] ShortText lay_out(Word digits, int decimals, bool negative) const {
    using namespace plain_number;
    const int places = static_cast<int>(sizeof(Word)) - decimals;
    const int whole = std::max(places - first_zero_bytes(digits), min_integer_);
    const int fraction = std::max(min_fraction_, decimals - last_zero_bytes(digits));
    const int size = whole + fraction + (fraction > 0 ? 1 : 0);
    const Word text = (digits | repeated<Word>('0')) >> (8 * (places - whole));
    const Word before = text & static_cast<Word>(first_bytes[whole]);
    const UInt128 point = point_ & (first_bytes[whole + 1] ^ first_bytes[whole]);
    return with_sign((before | point | (UInt128{text ^ before} << 8)) & first_bytes[size], size, negative);
  }

  UInt128 point_;
  int min_integer_, min_fraction_, max_fraction_;
  int decimals_;  // The most that are tried.
};

}  // namespace samovar
