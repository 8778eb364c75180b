#pragma once

#include "expr/expression.hpp"

// The operands of one function have one type, which is integer, number or decimal, and so has the result. An integer
// that overflows fails the row, and so does dividing an integer or a decimal by zero.
namespace samovar::fn {

Expr add(const Expr& a, const Expr& b);
Expr subtract(const Expr& a, const Expr& b);
Expr multiply(const Expr& a, const Expr& b);
// Between integers it cuts the fraction.
Expr divide(const Expr& a, const Expr& b);
// Has the sign of `a`.
Expr remainder(const Expr& a, const Expr& b);

Expr negate(const Expr& value);
Expr absolute(const Expr& value);
// An integer's is rounded.
Expr square_root(const Expr& value);
Expr minimum(const Expr& a, const Expr& b);
Expr maximum(const Expr& a, const Expr& b);

// `places` is an integer, negative for tens and hundreds. A number is rounded as it is written: 1.005 is a half.
Expr round(const Expr& value, const Expr& places, Rounding rounding);
double round(double value, int64_t places, Rounding rounding);
Decimal round(const Decimal& value, int64_t places, Rounding rounding);

// A constant of a numeric type.
Expr whole_number(Type type, int64_t value);

// As Java's cast: NaN is 0, and a number out of range is the nearest that fits.
template <class Whole>
int64_t saturated(double value) {
  using Limits = std::numeric_limits<Whole>;
  if (value >= static_cast<double>(Limits::max())) return Limits::max();
  return value > static_cast<double>(Limits::min()) ? static_cast<int64_t>(value) : value < 0 ? Limits::min() : 0;
}
// As Math.round.
int64_t java_round(double value);

}  // namespace samovar::fn
