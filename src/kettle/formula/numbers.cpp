#include <cmath>
#include <numbers>

#include "expr/functions/apply.hpp"
#include "expr/functions/arithmetic.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "kettle/formula/term.hpp"

namespace samovar::kettle::formula {
namespace {

constexpr size_t many = Function::any_number;

// These functions give the digits of the binary value.
Term exactly(const Expr& number) { return number_term(fn::apply("exact", Purity::Partial, Decimal::exact, number)); }

template <double (*Real)(double)>
Term real(const Call& a) {
  return exactly(fn::apply("math", Real, a.real(a[0])));
}

// The functions that end in A count text as 0.
template <Expr (*Combine)(const Expr&, const Expr&), bool TakesText = false>
Term combined(const Call& call) {
  const Expr zero = fn::whole_number(Type::Decimal, 0);
  Expr result;
  for (const Term& term : call.terms) {
    const Expr value = call.decimal(term, TakesText ? zero : nullptr);
    result = result ? Combine(result, value) : value;
  }
  return number_term(result ? result : zero);
}

template <bool TakesText>
Term average(const Call& a) {
  return number_term(
      quotient(combined<fn::add, TakesText>(a).value, fn::whole_number(Type::Decimal, std::ssize(a.terms))));
}

Term variance(const Call& call) {
  const auto count = static_cast<double>(call.size());
  Expr sum = fn::number(0), squares = sum;
  for (const Term& term : call.terms) sum = fn::add(sum, call.real(term));
  const Expr mean = fn::divide(sum, fn::number(count));
  for (const Term& term : call.terms) {
    const Expr distance = fn::subtract(call.real(term), mean);
    squares = fn::add(squares, fn::multiply(distance, distance));
  }
  return exactly(fn::divide(squares, fn::number(count - 1)));
}

Decimal modulus(const Decimal& a, const Decimal& b) { return a - (b * a.divide(b, 0, Rounding::Floor)); }

// Away from zero, to the next whole number with that parity.
template <bool Odd>
Decimal with_parity(const Decimal& value) {
  const Decimal whole = value.rescale(0, Rounding::Up);
  return ((whole % Decimal(2)).sign() != 0) == Odd ? whole : whole + Decimal(value.sign() < 0 ? -1 : 1);
}

Term has_parity(const Call& a, fn::Relation to_zero) {
  return logical_term(fn::compare(to_zero, fn::remainder(a.whole(a[0]), fn::integer(2)), fn::integer(0)));
}

constexpr auto functions = std::to_array<Function>({
    {"VALUE", 1, 1, [](const Call& a) { return number_term(a.decimal(a[0])); }},
    {"N", 1, 1, [](const Call& a) { return number_term(a.decimal(a[0], fn::whole_number(Type::Decimal, 0))); }},
    {"ABS", 1, 1, [](const Call& a) { return number_term(fn::absolute(a.decimal(a[0]))); }},
    {"INT", 1, 1, [](const Call& a) { return number_term(floor_of(a.decimal(a[0]))); }},
    {"MOD", 2, 2,
     [](const Call& a) {
       return number_term(fn::apply("modulus", Purity::Partial, modulus, a.decimal(a[0]), a.decimal(a[1])));
     }},
    {"EVEN", 1, 1, [](const Call& a) { return number_term(fn::apply("even", with_parity<false>, a.decimal(a[0]))); }},
    {"ODD", 1, 1, [](const Call& a) { return number_term(fn::apply("odd", with_parity<true>, a.decimal(a[0]))); }},
    {"ISEVEN", 1, 1, [](const Call& a) { return has_parity(a, fn::Relation::Equal); }},
    {"ISODD", 1, 1, [](const Call& a) { return has_parity(a, fn::Relation::NotEqual); }},
    {"SUM", 1, many, combined<fn::add>},
    {"SUMA", 1, many, combined<fn::add, true>},
    {"MIN", 0, many, combined<fn::minimum>},
    {"MINA", 0, many, combined<fn::minimum, true>},
    {"MAX", 0, many, combined<fn::maximum>},
    {"MAXA", 0, many, combined<fn::maximum, true>},
    {"AVERAGE", 1, many, average<false>},
    {"AVERAGEA", 1, many, average<true>},
    {"VAR", 2, many, variance},
    {"PI", 0, 0, [](const Call&) { return number_term(fn::number(std::numbers::pi)); }},
    {"POWER", 2, 2,
     [](const Call& a) {
       return exactly(operation("^", number_term(a.decimal(a[0])), number_term(a.decimal(a[1])), a).value);
     }},
    {"ATAN2", 2, 2,
     [](const Call& a) {
       return exactly(
           fn::apply("atan2", +[](double x, double y) { return std::atan2(y, x); }, a.real(a[0]), a.real(a[1])));
     }},
    {"SQRT", 1, 1, real<std::sqrt>},
    {"EXP", 1, 1, real<std::exp>},
    {"LN", 1, 1, real<std::log>},
    {"LOG10", 1, 1, real<std::log10>},
    {"SIN", 1, 1, real<std::sin>},
    {"COS", 1, 1, real<std::cos>},
    {"ASIN", 1, 1, real<std::asin>},
    {"ACOS", 1, 1, real<std::acos>},
    {"ACOSH", 1, 1, real<std::acosh>},
    {"ATAN", 1, 1, real<std::atan>},
});

}  // namespace

std::span<const Function> number_functions() { return functions; }

}  // namespace samovar::kettle::formula
