#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace samovar {

// The fewest digits that read back as a finite double: its magnitude is 0.DIGITS x 10^point. Zero has no digits.
// Like Java 8, it gives more than it must for whole numbers of 17 to 19 digits.
struct ShortestDigits {
  explicit ShortestDigits(double value);
  std::string_view view() const { return {digits.data(), static_cast<size_t>(count)}; }

  std::array<char, 24> digits{};
  int count = 0;
  int point = 0;
};

constexpr size_t max_java_double_size = 32;

// As Java's Double.toString: "1000.0", "1.0E-7". Returns the end of the text.
char* write_java_double(double value, char* out);
std::string java_double_string(double value);

// As Java's Double.parseDouble, without its hexadecimal form.
std::optional<double> parse_java_double(std::string_view text);

}  // namespace samovar
