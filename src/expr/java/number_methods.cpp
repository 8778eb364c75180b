#include <cmath>
#include <numbers>

#include "base/strings.hpp"
#include "data/java_double.hpp"
#include "expr/convert.hpp"
#include "expr/functions/apply.hpp"
#include "expr/functions/arithmetic.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/masked.hpp"
#include "expr/functions/random.hpp"
#include "expr/functions/text.hpp"
#include "expr/java/library.hpp"

namespace samovar::java {
namespace {

using View = std::string_view;

template <class T>
T parsed(std::optional<T> value, View text, View kind) {
  if (!value) throw invalid("{} is not {}", shown(text), kind);
  return *std::move(value);
}

Expr parse_long(const Call& a) {
  return fn::apply(
      "parse_long", Purity::Partial, +[](View text) { return parsed(parse_integer(text), text, "an integer"); }, a[0]);
}
Expr parse_int(const Call& a) { return checked_int(parse_long(a)); }
Expr parse_double(const Call& a) {
  return fn::apply(
      "parse_double", Purity::Partial, +[](View text) { return parsed(parse_java_double(text), text, "a number"); },
      a[0]);
}
Expr parse_boolean(const Call& a) {
  return fn::apply(
      "parse_boolean", +[](std::optional<View> text) { return equals_ignoring_case(text.value_or(""), "true"); }, a[0]);
}

Expr itself(const Call& a) { return a[0]; }
Expr as_text(const Call& a) { return text_of(a.values[0], a.settings); }
Expr as(Type type, const Expr& value) { return convert(value, type, {}, {}); }
Expr absolute(const Call& a) { return fn::absolute(a[0]); }
Expr minimum(const Call& a) { return fn::minimum(a[0], a[1]); }
Expr maximum(const Call& a) { return fn::maximum(a[0], a[1]); }

template <double (*Function)(double)>
Expr real(const Call& a) {
  return fn::apply("math", Function, a[0]);
}

Rounding rounding_of(int64_t ordinal) {
  if (ordinal < 0 || ordinal > 7) throw invalid("{} is not a rounding mode", ordinal);
  return ordinal == 7 ? Rounding::Unnecessary : static_cast<Rounding>(ordinal);
}

Expr set_scale(const Call& a) {
  const auto round =
      +[](const Decimal& value, int64_t scale, int64_t mode) { return fn::round(value, scale, rounding_of(mode)); };
  return fn::apply("set_scale", Purity::Partial, round, a[0], a[1], a.at_or(2, fn::integer(7)));
}

Expr scale_of(const Expr& value) {
  return fn::apply("scale", +[](const Decimal& x) -> int64_t { return x.scale(); }, value);
}

Expr divide(const Call& a) {
  const auto quotient = +[](const Decimal& x, const Decimal& y, int64_t scale, int64_t mode) {
    return x.divide(y, static_cast<int32_t>(scale), rounding_of(mode));
  };
  return fn::apply("divide", Purity::Partial, quotient, a[0], a[1], a.values.size() == 4 ? a[2] : scale_of(a[0]),
                   a.values.back().value);
}

Decimal moved_point(const Decimal& value, int64_t places) {
  const Decimal moved = value.shift(static_cast<int32_t>(places));
  return moved.scale() < 0 ? moved.rescale(0, Rounding::Down) : moved;
}

Decimal power(const Decimal& base, int64_t exponent) {
  if (exponent < 0) throw invalid("the exponent {} is negative", exponent);
  return base.power(static_cast<uint32_t>(exponent));
}

Expr write_masked(const Call& a) { return fn::write_masked(a[1], a[0], {}, {.locale = a.settings.locale}); }

constexpr auto methods = std::to_array<Method>({
    {"Integer::parseInt(s)i", parse_int},
    {"Integer::valueOf|new(s)I", parse_int},
    {"Integer::valueOf|new(i)I", itself},
    {"Long::parseLong(s)l", parse_long},
    {"Long::valueOf|new(s)L", parse_long},
    {"Long::valueOf|new(l)L", itself},
    {"Double::parseDouble(s)d", parse_double},
    {"Double::valueOf|new(s)D", parse_double},
    {"Double::valueOf|new(d)D", itself},
    {"Boolean::parseBoolean(S)z", parse_boolean},
    {"Boolean::valueOf|new(S)Z", parse_boolean},
    {"Boolean::valueOf|new(z)Z", itself},
    {"Integer|Long::toString(l)s", as_text},
    {"Double::toString(d)s", as_text},
    {"Boolean::toString(z)s", as_text},
    {"Character::toString(c)s", as_text},
    {"Integer::toHexString(i)s", [](const Call& a) { return format_values(constant_text_of("%x"), a.values, a.settings); }},
    {"Long::toHexString(l)s", [](const Call& a) { return format_values(constant_text_of("%x"), a.values, a.settings); }},
    {"Boolean::TRUE()Z", [](const Call&) { return fn::boolean(true); }},
    {"Boolean::FALSE()Z", [](const Call&) { return fn::boolean(false); }},
    {"Integer::MAX_VALUE()i", [](const Call&) { return fn::integer(INT32_MAX); }},
    {"Integer::MIN_VALUE()i", [](const Call&) { return fn::integer(INT32_MIN); }},
    {"Long::MAX_VALUE()l", [](const Call&) { return fn::integer(INT64_MAX); }},
    {"Long::MIN_VALUE()l", [](const Call&) { return fn::integer(INT64_MIN); }},
    {"Double::MAX_VALUE()d", [](const Call&) { return fn::number(std::numeric_limits<double>::max()); }},
    {"Double::NaN()d", [](const Call&) { return fn::number(NAN); }},
    {"boolean.booleanValue()z", itself},
    {"int|long|double.intValue()i", [](const Call& a) { return numeric_cast(a.values[0], Class::Int).value; }},
    {"int|long|double.longValue()l", [](const Call& a) { return numeric_cast(a.values[0], Class::Long).value; }},
    {"int|long|double|BigDecimal.doubleValue()d", [](const Call& a) { return as(Type::Number, a[0]); }},
    {"double.isNaN()z", [](const Call& a) { return fn::apply("is_nan", +[](double x) { return std::isnan(x); }, a[0]); }},
    {"Double::isNaN(d)z", [](const Call& a) { return fn::apply("is_nan", +[](double x) { return std::isnan(x); }, a[0]); }},
    {"double.isInfinite()z", [](const Call& a) { return fn::apply("is_infinite", +[](double x) { return std::isinf(x); }, a[0]); }},

    {"Math::PI()d", [](const Call&) { return fn::number(std::numbers::pi); }},
    {"Math::E()d", [](const Call&) { return fn::number(std::numbers::e); }},
    {"Math::random()d", [](const Call&) { return fn::random_number(); }},
    {"Math::abs(i)i", absolute},
    {"Math::abs(l)l", absolute},
    {"Math::abs(d)d", absolute},
    {"Math::min(ii)i", minimum},
    {"Math::min(ll)l", minimum},
    {"Math::min(dd)d", minimum},
    {"Math::max(ii)i", maximum},
    {"Math::max(ll)l", maximum},
    {"Math::max(dd)d", maximum},
    {"Math::round(d)l", [](const Call& a) { return fn::apply("round", fn::java_round, a[0]); }},
    {"Math::pow(dd)d", [](const Call& a) { return fn::apply("power", +[](double x, double y) { return std::pow(x, y); }, a[0], a[1]); }},
    {"Math::atan2(dd)d", [](const Call& a) { return fn::apply("atan2", +[](double y, double x) { return std::atan2(y, x); }, a[0], a[1]); }},
    {"Math::signum(d)d", [](const Call& a) { return fn::apply("signum", +[](double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }, a[0]); }},
    {"Math::toRadians(d)d", [](const Call& a) { return fn::apply("radians", +[](double x) { return x / 180 * std::numbers::pi; }, a[0]); }},
    {"Math::toDegrees(d)d", [](const Call& a) { return fn::apply("degrees", +[](double x) { return x * 180 / std::numbers::pi; }, a[0]); }},
    {"Math::floor(d)d", real<std::floor>},
    {"Math::ceil(d)d", real<std::ceil>},
    {"Math::rint(d)d", real<std::rint>},
    {"Math::sqrt(d)d", real<std::sqrt>},
    {"Math::cbrt(d)d", real<std::cbrt>},
    {"Math::exp(d)d", real<std::exp>},
    {"Math::log(d)d", real<std::log>},
    {"Math::log10(d)d", real<std::log10>},
    {"Math::sin(d)d", real<std::sin>},
    {"Math::cos(d)d", real<std::cos>},
    {"Math::tan(d)d", real<std::tan>},
    {"Math::asin(d)d", real<std::asin>},
    {"Math::acos(d)d", real<std::acos>},
    {"Math::atan(d)d", real<std::atan>},

    {"BigDecimal::ZERO()b", [](const Call&) { return fn::whole_number(Type::Decimal, 0); }},
    {"BigDecimal::ONE()b", [](const Call&) { return fn::whole_number(Type::Decimal, 1); }},
    {"BigDecimal::TEN()b", [](const Call&) { return fn::whole_number(Type::Decimal, 10); }},
    {"BigDecimal::new|valueOf(l)b", [](const Call& a) { return as(Type::Decimal, a[0]); }},
    {"BigDecimal::valueOf(d)b", [](const Call& a) { return as(Type::Decimal, a[0]); }},
    {"BigDecimal::new(d)b", [](const Call& a) { return fn::apply("exact", Purity::Partial, Decimal::exact, a[0]); }},
    {"BigDecimal::new(s)b", [](const Call& a) { return fn::apply("parse_decimal", Purity::Partial, +[](View text) { return parsed(Decimal::parse(text), text, "a decimal"); }, a[0]); }},
    {"BigDecimal.add(b)b", [](const Call& a) { return fn::add(a[0], a[1]); }},
    {"BigDecimal.subtract(b)b", [](const Call& a) { return fn::subtract(a[0], a[1]); }},
    {"BigDecimal.multiply(b)b", [](const Call& a) { return fn::multiply(a[0], a[1]); }},
    {"BigDecimal.remainder(b)b", [](const Call& a) { return fn::remainder(a[0], a[1]); }},
    {"BigDecimal.divide(b)b", [](const Call& a) { return fn::divide(a[0], a[1]); }},
    {"BigDecimal.divide(br)b", divide},
    {"BigDecimal.divide(bi;r)b", divide},
    {"BigDecimal.divide(bii)b", divide},
    {"BigDecimal.setScale(i;r)b", set_scale},
    {"BigDecimal.setScale(ii)b", set_scale},
    {"BigDecimal.negate()b", [](const Call& a) { return fn::negate(a[0]); }},
    {"BigDecimal.abs()b", absolute},
    {"BigDecimal.min(b)b", minimum},
    {"BigDecimal.max(b)b", maximum},
    {"BigDecimal.pow(i)b", [](const Call& a) { return fn::apply("power", Purity::Partial, power, a[0], a[1]); }},
    {"BigDecimal.movePointRight(i)b", [](const Call& a) { return fn::apply("move_point", Purity::Partial, moved_point, a[0], a[1]); }},
    {"BigDecimal.movePointLeft(i)b", [](const Call& a) { return fn::apply("move_point", Purity::Partial, moved_point, a[0], fn::negate(a[1])); }},
    {"BigDecimal.stripTrailingZeros()b", [](const Call& a) { return fn::apply("strip_zeros", +[](const Decimal& x) { return x.without_trailing_zeros(); }, a[0]); }},
    {"BigDecimal.toPlainString()s", [](const Call& a) { return fn::apply("plain_text", +[](const Decimal& x) { return x.to_plain_string(); }, a[0]); }},
    {"BigDecimal.scale()i", [](const Call& a) { return scale_of(a[0]); }},
    {"BigDecimal.precision()i", [](const Call& a) { return fn::apply("precision", +[](const Decimal& x) -> int64_t { return x.precision(); }, a[0]); }},
    {"BigDecimal.signum()i", [](const Call& a) { return fn::apply("signum", +[](const Decimal& x) -> int64_t { return x.sign(); }, a[0]); }},
    {"BigDecimal.longValue()l", [](const Call& a) { return as(Type::Integer, a[0]); }},
    {"BigDecimal.intValue()i", [](const Call& a) { return checked_int(as(Type::Integer, a[0])); }},

    {"DecimalFormat::new(s)g", itself},
    {"DecimalFormat.format(l)s", write_masked},
    {"DecimalFormat.format(d)s", write_masked},
    {"DecimalFormat.format(b)s", write_masked},
});

}  // namespace

std::span<const Method> number_methods() { return methods; }

}  // namespace samovar::java
