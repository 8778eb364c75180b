#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "data/scalars.hpp"

namespace samovar {

enum class Rounding { Up, Down, Ceiling, Floor, HalfUp, HalfDown, HalfEven, HalfCeiling, Unnecessary };

// unscaled x 10^-scale with any number of digits, like Java's BigDecimal. Values whose unscaled part fits 128 bits
// never allocate. An operation that cannot be done (division by zero, a result past the limit on digits) throws Error.
class Decimal {
 public:
  // The limit on the digits of the unscaled part, and on the size of the scale.
  static constexpr int32_t max_digits = 100'000;

  Decimal() = default;
  explicit Decimal(Int128 unscaled, int32_t scale = 0) : small_(unscaled), scale_(scale) {}

  // Java's syntax: "-1.50", "+1.5e3". Empty for other text and past the limit.
  static std::optional<Decimal> parse(std::string_view text);
  // `digits` holds ASCII digits only. Empty past the limit.
  static std::optional<Decimal> from_digits(bool negative, std::string_view digits, int64_t scale);
  // The shortest digits that read back as `value`, as BigDecimal.valueOf gives. Throws on NaN and infinities.
  static Decimal shortest(double value);
  // The exact binary value.
  static Decimal exact(double value);

  int32_t scale() const { return scale_; }
  int sign() const;
  // The number of digits of the unscaled part.
  int32_t precision() const;
  // Empty when the unscaled part does not fit.
  std::optional<Int128> unscaled() const { return large_ ? std::nullopt : std::optional(small_); }
  // The unscaled part without its sign.
  std::string digits() const;

  double to_double() const;
  // Cuts the fraction. Empty when the result does not fit.
  std::optional<int64_t> to_integer() const;
  // Never with an exponent.
  std::string to_plain_string() const;
  // As BigDecimal.toString.
  std::string to_java_string() const;

  Decimal rescale(int32_t scale, Rounding rounding) const;
  // To at most `precision` significant digits, as a MathContext does.
  Decimal round_to_precision(int32_t precision, Rounding rounding) const;
  Decimal divide(const Decimal& divisor, int32_t scale, Rounding rounding) const;
  // As BigDecimal.divide with a MathContext.
  Decimal divide_to_precision(const Decimal& divisor, int32_t precision, Rounding rounding) const;
  // Multiplies by 10^places by changing the scale alone.
  Decimal shift(int32_t places) const;
  Decimal power(uint32_t exponent) const;
  Decimal without_trailing_zeros() const;
  Decimal abs() const;
  // Exact when the root ends, else to at least 34 digits.
  Decimal square_root() const;
  Decimal operator-() const;
  friend Decimal operator+(const Decimal& a, const Decimal& b);
  friend Decimal operator-(const Decimal& a, const Decimal& b);
  friend Decimal operator*(const Decimal& a, const Decimal& b);
  // Exact when the quotient ends, else rounded half-even to at least 34 digits.
  friend Decimal operator/(const Decimal& a, const Decimal& b);
  friend Decimal operator%(const Decimal& a, const Decimal& b);
  // By value: 1.0 equals 1.00.
  friend std::strong_ordering operator<=>(const Decimal& a, const Decimal& b);
  friend bool operator==(const Decimal& a, const Decimal& b) { return (a <=> b) == 0; }

  // The form kept in columns and spill files: 12 bytes when the unscaled part fits 64 bits.
  size_t stored_size() const;
  void store(char* out) const;
  static Decimal load(std::string_view stored);

  // Appends bytes that order as the values do, are the same for equal values, and are no prefix of another value's.
  void append_sort_key(std::string& out) const;

 private:
  struct Large;

  Large widened(int64_t extra_digits = 0) const;
  static Decimal narrowed(Large unscaled, int64_t scale);
  Decimal without_zeros_down_to(int64_t scale) const;

  Int128 small_ = 0;
  std::shared_ptr<const Large> large_;  // Set only when the unscaled part does not fit `small_`.
  int32_t scale_ = 0;
};

}  // namespace samovar
