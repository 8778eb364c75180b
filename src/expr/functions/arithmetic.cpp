#include "expr/functions/arithmetic.hpp"

#include <cmath>

#include "data/digits.hpp"
#include "data/small_decimal.hpp"
#include "expr/functions/apply.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/pairwise.hpp"
#include "expr/functions/shortcut.hpp"

namespace samovar::fn {
namespace {

[[noreturn, gnu::noinline]] void overflow(int64_t a, char sign, int64_t b) {
  throw invalid("{} {} {} is out of range for an integer", a, sign, b);
}

// Gives both the larger scale. False if that does not fit.
bool align(SmallDecimal& a, SmallDecimal& b) {
  if (a.scale == b.scale) return true;
  SmallDecimal& coarse = a.scale < b.scale ? a : b;
  const int32_t places = std::abs(a.scale - b.scale);
  coarse.scale += places;
  return places <= 18 &&
         !__builtin_mul_overflow(coarse.unscaled, static_cast<int64_t>(powers_of_ten[places]), &coarse.unscaled);
}

// An operation has `exact`, which is false where the result is no 64-bit integer, `small` for decimals that fit one,
// and `general` for numbers and other decimals. Integers of up to `safe_bits` and a sign always give one.
struct Add {
  static constexpr char sign = '+';
  static constexpr int safe_bits = 62;
  static bool exact(int64_t a, int64_t b, int64_t& result) { return !__builtin_add_overflow(a, b, &result); }
  static bool small(SmallDecimal& a, SmallDecimal& b) {
    return align(a, b) && exact(a.unscaled, b.unscaled, a.unscaled);
  }
  static auto general(const auto& a, const auto& b) { return a + b; }
};

struct Subtract {
  static constexpr char sign = '-';
  static constexpr int safe_bits = 62;
  static bool exact(int64_t a, int64_t b, int64_t& result) { return !__builtin_sub_overflow(a, b, &result); }
  static bool small(SmallDecimal& a, SmallDecimal& b) {
    return align(a, b) && exact(a.unscaled, b.unscaled, a.unscaled);
  }
  static auto general(const auto& a, const auto& b) { return a - b; }
};

struct Multiply {
  static constexpr char sign = '*';
  static constexpr int safe_bits = 31;
  static bool exact(int64_t a, int64_t b, int64_t& result) { return !__builtin_mul_overflow(a, b, &result); }
  static bool small(SmallDecimal& a, SmallDecimal& b) {
    a.scale += b.scale;
    return std::abs(a.scale) <= Decimal::max_digits && exact(a.unscaled, b.unscaled, a.unscaled);
  }
  static auto general(const auto& a, const auto& b) { return a * b; }
};

void require_divisor(int64_t dividend, int64_t divisor) {
  if (divisor == 0) throw invalid("{} cannot be divided by zero", dividend);
}

struct Divide {
  static constexpr char sign = '/';
  static bool exact(int64_t a, int64_t b, int64_t& result) {
    require_divisor(a, b);
    if (b == -1) return Subtract::exact(0, a, result);
    result = a / b;
    return true;
  }
  static bool small(SmallDecimal& /*a*/, SmallDecimal& /*b*/) { return false; }
  static auto general(const auto& a, const auto& b) { return a / b; }
};

struct Remainder {
  static constexpr char sign = '%';
  static bool exact(int64_t a, int64_t b, int64_t& result) {
    require_divisor(a, b);
    result = b == -1 ? 0 : a % b;
    return true;
  }
  static bool small(SmallDecimal& /*a*/, SmallDecimal& /*b*/) { return false; }
  static double general(double a, double b) { return std::fmod(a, b); }
  static Decimal general(const Decimal& a, const Decimal& b) { return a % b; }
};

template <class Operation>
Column on_decimals(std::span<const Column> arguments, size_t rows, RowErrors& errors) {
  const ColumnView<Text> left = arguments[0].view<Text>(), right = arguments[1].view<Text>();
  ColumnBuilder<Decimal> out(rows);
  for (size_t row = 0; row < rows; ++row) {
    std::optional<SmallDecimal> a = SmallDecimal::of(left[row]), b = SmallDecimal::of(right[row]);
    try {
      if (a && b && Operation::small(*a, *b)) {
        out.set(row, a->stored());
      } else if (left.is_null(row) || right.is_null(row)) {
        out.set_null(row);
      } else {
        out.set(row, Operation::general(Decimal::load(left[row].view()), Decimal::load(right[row].view())));
      }
    } catch (Error& error) {
      errors.add(row, std::move(error.message));
      out.set_null(row);
    }
  }
  return out.finish();
}

template <class Operation>
std::optional<Column> numbers_in_bulk(std::span<const Column> arguments, size_t rows) {
  if (arguments[0].may_have_nulls() || arguments[1].may_have_nulls()) return std::nullopt;
  BulkBuilder<double> out(rows);
  set_pairwise(out, rows, arguments[0].view<double>(), arguments[1].view<double>(),
               [](double a, double b) { return Operation::general(a, b); });
  return out.finish();
}

bool are_within(int bits, const Column& integers, size_t rows) {
  return !integers.may_have_nulls() &&
         vectorised([bits, values = integers.view<int64_t>().values, count = integers.is_constant() ? 1 : rows] {
           int64_t seen = 0;
           for (size_t row = 0; row < count; ++row) seen |= values[row] ^ (values[row] >> 63);
           return seen >> bits == 0;
         });
}

template <class Operation>
std::optional<Column> integers_in_bulk(std::span<const Column> arguments, size_t rows) {
  if (!are_within(Operation::safe_bits, arguments[0], rows) || !are_within(Operation::safe_bits, arguments[1], rows))
    return std::nullopt;
  BulkBuilder<int64_t> out(rows);
  set_pairwise(out, rows, arguments[0].view<int64_t>(), arguments[1].view<int64_t>(),
               [](int64_t a, int64_t b) { return Operation::general(a, b); });
  return out.finish();
}

template <class Operation>
Expr binary(const char* name, const Expr& left, const Expr& right) {
  if (left->type == Type::Decimal && right->type == Type::Decimal) {
    return call(name, Type::Decimal, Purity::Partial, {left, right}, on_decimals<Operation>);
  }
  if (left->type == Type::Number) {
    const auto on_numbers = [](double a, double b) { return Operation::general(a, b); };
    return with_shortcut(lift(name, Purity::Total, on_numbers, left, right), numbers_in_bulk<Operation>);
  }
  const auto on_integers = [](int64_t a, int64_t b) {
    int64_t result = 0;
    if (!Operation::exact(a, b, result)) overflow(a, Operation::sign, b);
    return result;
  };
  Expr general = lift(name, Purity::Partial, on_integers, left, right);
  if constexpr (requires { Operation::safe_bits; }) return with_shortcut(general, integers_in_bulk<Operation>);
  return general;
}

int64_t round_integer(int64_t value, int64_t places, Rounding rounding) {
  if (places >= 0) return value;
  if (const auto rounded = round(Decimal(value), places, rounding).to_integer()) return *rounded;
  throw invalid("{} is out of range for an integer when it is rounded", value);
}

int64_t root_of_integer(int64_t value) {
  if (value < 0) throw invalid("{} has no square root", value);
  return std::llround(std::sqrt(static_cast<double>(value)));
}

}  // namespace

Expr add(const Expr& a, const Expr& b) { return binary<Add>("add", a, b); }
Expr subtract(const Expr& a, const Expr& b) { return binary<Subtract>("subtract", a, b); }
Expr multiply(const Expr& a, const Expr& b) { return binary<Multiply>("multiply", a, b); }
Expr divide(const Expr& a, const Expr& b) { return binary<Divide>("divide", a, b); }
Expr remainder(const Expr& a, const Expr& b) { return binary<Remainder>("remainder", a, b); }

Expr negate(const Expr& value) { return multiply(value, whole_number(value->type, -1)); }

Expr absolute(const Expr& value) {
  if (value->type == Type::Number) return apply("absolute", +[](double x) { return std::fabs(x); }, value);
  return maximum(value, negate(value));
}

Expr square_root(const Expr& value) {
  if (value->type == Type::Number) return apply("square_root", +[](double x) { return std::sqrt(x); }, value);
  if (value->type == Type::Integer) return apply("square_root", Purity::Partial, root_of_integer, value);
  return apply("square_root", Purity::Partial, +[](const Decimal& x) { return x.square_root(); }, value);
}

Expr minimum(const Expr& a, const Expr& b) { return choose(either(is_null(a), compare(Relation::Less, a, b)), a, b); }
Expr maximum(const Expr& a, const Expr& b) {
  return choose(either(is_null(a), compare(Relation::Greater, a, b)), a, b);
}

Decimal round(const Decimal& value, int64_t places, Rounding rounding) {
  constexpr int64_t limit = Decimal::max_digits;
  if (places < -limit || places > limit) throw invalid("cannot round to {} decimal places", places);
  return value.rescale(static_cast<int32_t>(places), rounding);
}

double round(double value, int64_t places, Rounding rounding) {
  if (!std::isfinite(value)) return value;
  if (places == 0 && rounding == Rounding::Ceiling) return std::ceil(value);
  if (places == 0 && rounding == Rounding::Floor) return std::floor(value);
  if (places == 0 && rounding == Rounding::Down) return std::trunc(value) + 0.0;
  // Far from a half, the binary value and its decimal spelling round alike.
  const bool to_nearest = rounding >= Rounding::HalfUp && rounding <= Rounding::HalfCeiling;
  if (to_nearest && places >= 0 && places < std::ssize(exact_powers_of_ten)) {
    const double scaled = value * exact_powers_of_ten[places], nearest = std::nearbyint(scaled);
    if (std::fabs(scaled) < 0x1p40 && std::fabs(scaled - nearest) < 0.499) {
      return (nearest / exact_powers_of_ten[places]) + 0.0;
    }
  }
  return round(Decimal::shortest(value), places, rounding).to_double();
}

Expr round(const Expr& value, const Expr& places, Rounding rounding) {
  const auto with = [&](auto function) { return lift("round", Purity::Partial, function, value, places); };
  if (value->type == Type::Number) return with([=](double x, int64_t n) { return round(x, n, rounding); });
  if (value->type == Type::Integer) return with([=](int64_t x, int64_t n) { return round_integer(x, n, rounding); });
  return with([=](const Decimal& x, int64_t n) { return round(x, n, rounding); });
}

Expr whole_number(Type type, int64_t value) {
  if (type == Type::Decimal) return constant(constant_column(Decimal(value)));
  return type == Type::Number ? number(static_cast<double>(value)) : integer(value);
}

int64_t java_round(double value) {
  const double below = std::floor(value);
  return saturated<int64_t>(value - below >= 0.5 ? below + 1 : below);
}

}  // namespace samovar::fn
