// Compiling a mask and reading with it. Writing is in number_mask_write.cpp.
#include "data/masks/number_mask.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <unicode/uchar.h>

#include <limits>

#include "base/strings.hpp"

namespace samovar {
namespace {

bool take(std::string_view& text, std::string_view prefix) {
  if (text.empty() || prefix.empty() || text.front() != prefix.front() || !text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// `E3` or `E-3`. Anything else stays in the text.
int64_t take_exponent(std::string_view& text) {
  std::string_view rest = text;
  if (!take(rest, "E")) return 0;
  const bool negative = take(rest, "-");
  int64_t exponent = 0;
  for (int digit = take_digit(rest); digit >= 0; digit = take_digit(rest)) {
    exponent = std::min<int64_t>((exponent * 10) + digit, std::numeric_limits<int32_t>::max());
    text = rest;
  }
  return negative ? -exponent : exponent;
}

// Of two affixes that both match, the longer wins.
void match_affixes(std::string_view& text, std::string_view if_positive, std::string_view if_negative, bool& positive,
                   bool& negative) {
  positive = positive && text.starts_with(if_positive);
  negative = negative && text.starts_with(if_negative);
  if (positive && negative) {
    positive = if_positive.size() >= if_negative.size();
    negative = if_negative.size() >= if_positive.size();
  }
  if (positive || negative) text.remove_prefix(positive ? if_positive.size() : if_negative.size());
}

}  // namespace

int take_digit(std::string_view& text) {
  if (text.empty()) return -1;
  std::string_view rest = text.substr(1);
  int digit = is_digit(text.front()) ? text.front() - '0' : -1;
  if (static_cast<unsigned char>(text.front()) >= 0x80) {
    rest = text;
    digit = u_charDigitValue(static_cast<UChar32>(take_code_point(rest)));
  }
  if (digit >= 0) text = rest;
  return digit;
}

// digits x 10^-scale, without leading zeros.
struct NumberMask::Reading {
  fmt::memory_buffer digits;
  int64_t scale = 0;
  bool negative = false;
  bool has_digits = false;
  std::optional<double> not_finite;
};

NumberMask::NumberMask(std::string_view mask, NumberSymbols symbols, bool lenient)
    : pattern_(NumberPattern::parse(mask.empty() ? "#,##0.###" : mask, symbols)),
      symbols_(std::move(symbols)),
      lenient_(lenient) {}

std::optional<char> NumberMask::plain_point() const {
  using Affixes = NumberPattern::Affixes;
  if (pattern_.positive != Affixes{} || pattern_.negative != Affixes{"-", ""}) return std::nullopt;
  if (symbols_.decimal != "." && symbols_.decimal != ",") return std::nullopt;
  return symbols_.decimal.front();
}

void NumberMask::read_digits(std::string_view& text, Reading& reading) const {
  bool after_point = false;
  // A group symbol is part of the number only when a digit follows.
  bool group_pending = false;
  std::string_view rest = text;
  while (true) {
    if (const int digit = take_digit(rest); digit >= 0) {
      reading.has_digits = true;
      group_pending = false;
      if (digit != 0 || reading.digits.size() > 0) reading.digits.push_back(static_cast<char>('0' + digit));
      if (after_point) ++reading.scale;
    } else if (!after_point && take(rest, symbols_.decimal)) {
      after_point = true;
    } else if (!after_point && pattern_.group_size > 0 && take(rest, symbols_.group)) {
      group_pending = true;
    } else {
      break;
    }
    if (!group_pending) text = rest;
  }
  reading.scale -= take_exponent(rest);
  if (!group_pending) text = rest;
}

bool NumberMask::read(std::string_view text, Reading& reading) const {
  if (take(text, not_a_number_text)) {
    reading.not_finite = std::numeric_limits<double>::quiet_NaN();
    return lenient_ || text.empty();
  }
  bool positive = true;
  reading.negative = true;
  match_affixes(text, pattern_.positive.prefix, pattern_.negative.prefix, positive, reading.negative);
  if (take(text, infinity_text)) {
    reading.not_finite = std::numeric_limits<double>::infinity();
  } else {
    read_digits(text, reading);
    if (!reading.has_digits) return false;
  }
  match_affixes(text, pattern_.positive.suffix, pattern_.negative.suffix, positive, reading.negative);
  return positive != reading.negative && (lenient_ || text.empty());
}

std::optional<int64_t> NumberMask::read_integer(std::string_view text) const {
  Reading reading;
  if (!read(text, reading) || reading.not_finite) return std::nullopt;
  const int64_t count = std::ssize(reading.digits);
  const int64_t whole = count == 0 ? 0 : count - reading.scale - pattern_.percent_places;
  if (whole > 19) return std::nullopt;
  uint64_t magnitude = 0;
  for (int64_t at = 0; at < whole; ++at) magnitude = (magnitude * 10) + (at < count ? reading.digits[at] - '0' : 0);
  if (magnitude > (uint64_t{1} << 63) - (reading.negative ? 0 : 1)) return std::nullopt;
  return static_cast<int64_t>(reading.negative ? -magnitude : magnitude);
}

std::optional<double> NumberMask::read_number(std::string_view text) const {
  Reading reading;
  if (!read(text, reading)) return std::nullopt;
  double magnitude = reading.not_finite.value_or(0);
  if (reading.digits.size() > 0) {
    reading.digits.push_back('e');
    const fmt::format_int exponent(-reading.scale);
    reading.digits.append(exponent.data(), exponent.data() + exponent.size());
    fast_float::from_chars(reading.digits.begin(), reading.digits.end(), magnitude);
    magnitude /= exact_powers_of_ten[pattern_.percent_places];
  }
  return reading.negative ? -magnitude : magnitude;
}

std::optional<Decimal> NumberMask::read_decimal(std::string_view text) const {
  Reading reading;
  if (!read(text, reading) || reading.not_finite) return std::nullopt;
  // Java divides by 100 or 1000, which adds only the decimals that it must.
  for (int place = 0; place < pattern_.percent_places && reading.digits.size() > 0; ++place) {
    if (reading.digits[reading.digits.size() - 1] == '0') {
      reading.digits.resize(reading.digits.size() - 1);
    } else {
      ++reading.scale;
    }
  }
  return Decimal::from_digits(reading.negative, {reading.digits.data(), reading.digits.size()}, reading.scale);
}

}  // namespace samovar
