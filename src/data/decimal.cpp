// Decimal's arithmetic. Its text and stored forms are in decimal_forms.cpp.
#include "data/decimal.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "data/decimal_large.hpp"

namespace samovar {
namespace {

constexpr int32_t inexact_digits = 34;

Error too_many_digits() { return invalid("a decimal number would have more than {} digits", Decimal::max_digits); }

int32_t checked_scale(int64_t scale) {
  if (std::abs(scale) > Decimal::max_digits) throw too_many_digits();
  return static_cast<int32_t>(scale);
}

// Empty on overflow.
std::optional<Int128> times_power_of_ten(std::optional<Int128> value, int64_t exponent) {
  if (!value || exponent <= 0) return value;
  Int128 product = 0;
  if (exponent >= std::ssize(wide_powers_of_ten)) return std::nullopt;
  if (__builtin_mul_overflow(*value, wide_powers_of_ten[exponent], &product)) return std::nullopt;
  return product;
}

// Whether an inexact quotient moves away from zero. `against_half` compares the remainder with half the divisor.
bool rounds_away(Rounding rounding, bool negative, bool odd, int against_half) {
  switch (rounding) {
    case Rounding::Up:
      return true;
    case Rounding::Down:
      return false;
    case Rounding::Ceiling:
      return !negative;
    case Rounding::Floor:
      return negative;
    case Rounding::HalfUp:
      return against_half >= 0;
    case Rounding::HalfDown:
      return against_half > 0;
    case Rounding::HalfEven:
      return against_half > 0 || (against_half == 0 && odd);
    case Rounding::HalfCeiling:
      return against_half > 0 || (against_half == 0 && !negative);
    case Rounding::Unnecessary:
      break;
  }
  throw invalid("a decimal number needs rounding, which the rounding mode UNNECESSARY forbids");
}

void require_nonzero(const Decimal& divisor) {
  if (divisor.sign() == 0) throw invalid("division by zero");
}

}  // namespace

Decimal::Large Decimal::widened(int64_t extra_digits) const {
  Large result;
  if (large_) {
    mpz_set(result.value, large_->value);
  } else {
    const UInt128 magnitude = magnitude_of(small_);
    mpz_import(result.value, 1, -1, sizeof magnitude, 0, 0, &magnitude);
    if (small_ < 0) mpz_neg(result.value, result.value);
  }
  if (extra_digits > 0) {
    Large factor;
    mpz_ui_pow_ui(factor.value, 10, extra_digits);
    mpz_mul(result.value, result.value, factor.value);
  }
  return result;
}

Decimal Decimal::narrowed(Large unscaled, int64_t scale) {
  Decimal result(0, checked_scale(scale));
  if (mpz_sizeinbase(unscaled.value, 2) < 128) {
    mpz_export(&result.small_, nullptr, -1, sizeof result.small_, 0, 0, unscaled.value);
    if (mpz_sgn(unscaled.value) < 0) result.small_ = -result.small_;
    return result;
  }
  result.large_ = std::make_shared<const Large>(std::move(unscaled));
  if (mpz_sizeinbase(result.large_->value, 10) > max_digits && result.precision() > max_digits) throw too_many_digits();
  return result;
}

Decimal Decimal::exact(double value) {
  if (!std::isfinite(value) || value == 0) return shortest(value).without_trailing_zeros();
  int exponent = 0;
  auto mantissa = static_cast<int64_t>(std::ldexp(std::frexp(value, &exponent), 53));
  const int zeros = std::countr_zero(static_cast<uint64_t>(mantissa));
  mantissa >>= zeros;
  exponent += zeros - 53;
  return Decimal(mantissa) * (exponent >= 0 ? Decimal(2) : Decimal(5, 1)).power(std::abs(exponent));
}

int Decimal::sign() const {
  if (large_) return mpz_sgn(large_->value);
  return static_cast<int>(small_ > 0) - static_cast<int>(small_ < 0);
}

int32_t Decimal::precision() const {
  if (large_) {
    const auto at_most = static_cast<int32_t>(mpz_sizeinbase(large_->value, 10));
    return mpz_cmpabs(large_->value, Decimal(1).widened(at_most - 1).value) < 0 ? at_most - 1 : at_most;
  }
  const auto* above = std::ranges::upper_bound(wide_powers_of_ten, magnitude_of(small_), {}, magnitude_of);
  return std::max<int32_t>(1, above - wide_powers_of_ten.begin());
}

std::optional<int64_t> Decimal::to_integer() const {
  if (sign() != 0 && precision() - scale_ > 19) return std::nullopt;
  const Int128 whole = rescale(0, Rounding::Down).small_;
  if (whole != static_cast<int64_t>(whole)) return std::nullopt;
  return static_cast<int64_t>(whole);
}

Decimal Decimal::divide(const Decimal& divisor, int32_t scale, Rounding rounding) const {
  require_nonzero(divisor);
  const int64_t extra = int64_t{checked_scale(scale)} + divisor.scale_ - scale_;
  const bool negative = sign() * divisor.sign() < 0;
  const auto small_top = times_power_of_ten(unscaled(), extra);
  const auto small_bottom = times_power_of_ten(divisor.unscaled(), -extra);
  if (small_top && small_bottom && *small_top != std::numeric_limits<Int128>::min()) {
    const UInt128 bottom = magnitude_of(*small_bottom);
    UInt128 quotient = magnitude_of(*small_top) / bottom;
    const UInt128 rest = magnitude_of(*small_top) - (quotient * bottom);
    const int against_half = static_cast<int>(rest * 2 > bottom) - static_cast<int>(rest * 2 < bottom);
    if (rest != 0 && rounds_away(rounding, negative, (quotient & 1) != 0, against_half)) ++quotient;
    return Decimal(static_cast<Int128>(negative ? -quotient : quotient), scale);
  }
  const Large bottom = divisor.widened(-extra);
  Large quotient;
  Large rest;
  mpz_tdiv_qr(quotient.value, rest.value, widened(extra).value, bottom.value);
  mpz_mul_2exp(rest.value, rest.value, 1);
  if (mpz_sgn(rest.value) != 0 &&
      rounds_away(rounding, negative, mpz_odd_p(quotient.value), mpz_cmpabs(rest.value, bottom.value))) {
    (negative ? mpz_sub_ui : mpz_add_ui)(quotient.value, quotient.value, 1);
  }
  return narrowed(std::move(quotient), scale);
}

Decimal Decimal::rescale(int32_t scale, Rounding rounding) const {
  return scale == scale_ ? *this : divide(Decimal(1), scale, rounding);
}

Decimal Decimal::round_to_precision(int32_t precision, Rounding rounding) const {
  const int32_t excess = this->precision() - precision;
  // The second round drops the digit that a carry added.
  return excess <= 0 ? *this : rescale(scale_ - excess, rounding).round_to_precision(precision, rounding);
}

Decimal Decimal::divide_to_precision(const Decimal& divisor, int32_t precision, Rounding rounding) const {
  require_nonzero(divisor);
  const int32_t preferred_scale = checked_scale(int64_t{scale_} - divisor.scale_);
  if (sign() == 0) return Decimal(0, preferred_scale);
  const int32_t gap = (this->precision() - scale_) - (divisor.precision() - divisor.scale_);
  const int32_t whole_digits = abs() >= divisor.abs().shift(gap) ? gap + 1 : gap;
  const Decimal quotient = divide(divisor, checked_scale(int64_t{precision} - whole_digits), rounding);
  if (quotient * divisor == *this) return quotient.without_zeros_down_to(preferred_scale);
  return quotient.round_to_precision(precision, rounding);
}

Decimal Decimal::shift(int32_t places) const {
  Decimal result = *this;
  result.scale_ = checked_scale(int64_t{scale_} - places);
  return result;
}

Decimal Decimal::power(uint32_t exponent) const {
  Large result = widened();
  if ((mpz_sizeinbase(result.value, 2) - 1) * exponent > size_t{4} * max_digits) throw too_many_digits();
  mpz_pow_ui(result.value, result.value, exponent);
  return narrowed(std::move(result), int64_t{scale_} * exponent);
}

Decimal Decimal::without_zeros_down_to(int64_t scale) const {
  if (large_) {
    Large rest;
    const auto zeros = static_cast<int64_t>(mpz_remove(rest.value, large_->value, Decimal(10).widened().value));
    return rescale(scale_ - std::min(zeros, std::max<int64_t>(0, scale_ - scale)), Rounding::Down);
  }
  Decimal result = *this;
  for (; result.scale_ > scale && result.small_ % 10 == 0; --result.scale_) result.small_ /= 10;
  return result;
}

Decimal Decimal::without_trailing_zeros() const { return sign() == 0 ? Decimal() : without_zeros_down_to(-max_digits); }

Decimal Decimal::abs() const { return sign() < 0 ? -*this : *this; }

Decimal Decimal::square_root() const {
  if (sign() < 0) throw invalid("cannot take the square root of {}", shown(to_java_string()));
  if (sign() == 0) return Decimal(0, scale_ / 2);
  const int32_t digits = std::max(inexact_digits, (precision() / 2) + 1);
  int32_t extra = (2 * (digits + 2)) - precision();
  extra += (scale_ + extra) & 1;
  Large root;
  Large rest;
  mpz_sqrtrem(root.value, rest.value, widened(extra).value);
  const Decimal below = narrowed(std::move(root), (scale_ + extra) / 2);
  if (mpz_sgn(rest.value) == 0) return below.without_zeros_down_to(scale_ / 2);
  return below.round_to_precision(digits, Rounding::HalfUp);
}

Decimal Decimal::operator-() const { return Decimal(-1) * *this; }

Decimal operator+(const Decimal& a, const Decimal& b) {
  const int32_t scale = std::max(a.scale_, b.scale_);
  const auto left = times_power_of_ten(a.unscaled(), scale - a.scale_);
  const auto right = times_power_of_ten(b.unscaled(), scale - b.scale_);
  Int128 small = 0;
  if (left && right && !__builtin_add_overflow(*left, *right, &small)) return Decimal(small, scale);
  Decimal::Large sum = a.widened(scale - a.scale_);
  mpz_add(sum.value, sum.value, b.widened(scale - b.scale_).value);
  return Decimal::narrowed(std::move(sum), scale);
}

Decimal operator-(const Decimal& a, const Decimal& b) { return a + -b; }

Decimal operator*(const Decimal& a, const Decimal& b) {
  const int32_t scale = checked_scale(int64_t{a.scale_} + b.scale_);
  Int128 small = 0;
  if (!a.large_ && !b.large_ && !__builtin_mul_overflow(a.small_, b.small_, &small)) return Decimal(small, scale);
  Decimal::Large product = a.widened();
  mpz_mul(product.value, product.value, b.widened().value);
  return Decimal::narrowed(std::move(product), scale);
}

Decimal operator/(const Decimal& a, const Decimal& b) {
  require_nonzero(b);
  // The quotient ends when the divisor without its factors 2 and 5 divides the dividend.
  Decimal::Large rest = b.widened();
  const auto twos = mpz_remove(rest.value, rest.value, Decimal(2).widened().value);
  const auto fives = mpz_remove(rest.value, rest.value, Decimal(5).widened().value);
  if (mpz_divisible_p(a.widened().value, rest.value) == 0) {
    return a.divide_to_precision(b, std::max({inexact_digits, a.precision(), b.precision()}), Rounding::HalfEven);
  }
  const int64_t preferred_scale = int64_t{a.scale_} - b.scale_;
  const int32_t scale = checked_scale(preferred_scale + static_cast<int64_t>(std::max(twos, fives)));
  return a.divide(b, scale, Rounding::Down).without_zeros_down_to(preferred_scale);
}

Decimal operator%(const Decimal& a, const Decimal& b) {
  const int32_t preferred_scale = a.scale_ - b.scale_;
  Decimal whole = a.divide(b, 0, Rounding::Down);
  // As in BigDecimal, the whole quotient takes the scale nearest to the preferred one, and that sets the result's.
  whole = preferred_scale > 0 ? whole.rescale(preferred_scale, Rounding::Down)
                              : whole.without_zeros_down_to(preferred_scale);
  return a - (whole * b);
}

std::strong_ordering operator<=>(const Decimal& a, const Decimal& b) {
  const int32_t scale = std::max(a.scale_, b.scale_);
  const auto left = times_power_of_ten(a.unscaled(), scale - a.scale_);
  const auto right = times_power_of_ten(b.unscaled(), scale - b.scale_);
  if (left && right) return *left <=> *right;
  if (a.sign() != b.sign() || a.sign() == 0) return a.sign() <=> b.sign();
  const int32_t gap = (a.precision() - a.scale_) - (b.precision() - b.scale_);
  if (gap != 0) return gap * a.sign() <=> 0;
  return mpz_cmp(a.widened(scale - a.scale_).value, b.widened(scale - b.scale_).value) <=> 0;
}

}  // namespace samovar
