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
  Decimal() = default;
  explicit Decimal(Int128 unscaled, int32_t scale = 0) : small_(unscaled), scale_(scale) {}

  // Java's syntax: "-1.50", "+1.5e3".
  static std::optional<Decimal> parse(std::string_view text);
  // The shortest digits that read back as `value`, as BigDecimal.valueOf gives. Throws on NaN and infinities.
  static Decimal shortest(double value);
  // The exact binary value.
  static Decimal exact(double value);

  int32_t scale() const { return scale_; }
  int sign() const;
  // The number of digits of the unscaled part.
  int32_t precision() const;

  double to_double() const;
  // Cuts the fraction. Empty when the result does not fit.
  std::optional<int64_t> to_integer() const;
  // Never with an exponent.
  std::string to_plain_string() const;
  // As BigDecimal.toString.
  std::string to_java_string() const;

  Decimal rescale(int32_t scale, Rounding rounding) const;
  Decimal without_trailing_zeros() const;
  Decimal abs() const;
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

  Int128 small_ = 0;
  std::shared_ptr<const Large> large_;  // Set only when the unscaled part does not fit `small_`.
  int32_t scale_ = 0;
};

}  // namespace samovar
