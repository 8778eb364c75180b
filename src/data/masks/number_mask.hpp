#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "data/decimal.hpp"
#include "data/masks/number_pattern.hpp"
#include "data/masks/plain_number.hpp"

namespace samovar {

// Java 8's DecimalFormat. Immutable, so threads may share one.
class NumberMask {
 public:
  // An empty mask is Java's general one, `#,##0.###`. A lenient mask ignores text after the number.
  // Throws Error on a malformed mask.
  explicit NumberMask(std::string_view mask, NumberSymbols symbols = {}, bool lenient = false);

  // Empty when the text does not fit the mask or the value does not fit the type. An integer loses its fraction.
  std::optional<int64_t> read_integer(std::string_view text) const;
  std::optional<double> read_number(std::string_view text) const;
  std::optional<Decimal> read_decimal(std::string_view text) const;

  // These append to `out`, rounding half-even.
  void write(int64_t value, std::string& out) const;
  void write(double value, std::string& out) const;
  void write(const Decimal& value, std::string& out) const;

  // Set when read_plain_number, given this decimal point, agrees with the mask on all that it accepts.
  std::optional<char> plain_point() const;
  // Set when PlainNumberWriter agrees with the mask.
  std::optional<PlainNumberShape> plain_shape() const;

 private:
  struct Reading;
  class Digits;

  bool read(std::string_view text, Reading& reading) const;
  void read_digits(std::string_view& text, Reading& reading) const;
  void write(Digits digits, bool negative, std::string& out) const;
  void write_fixed(const Digits& digits, std::string& out) const;
  void write_scientific(const Digits& digits, std::string& out) const;

  NumberPattern pattern_;
  NumberSymbols symbols_;
  bool lenient_;
};

// Java's text for values that are not finite.
constexpr std::string_view not_a_number_text = "\uFFFD";
constexpr std::string_view infinity_text = "∞";

// Removes a decimal digit of any script from the front of `text`. Returns its value, or -1.
int take_digit(std::string_view& text);

}  // namespace samovar
