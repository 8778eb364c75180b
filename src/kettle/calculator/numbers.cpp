#include "expr/convert.hpp"
#include "expr/functions/apply.hpp"
#include "expr/functions/arithmetic.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/text.hpp"
#include "kettle/calculator/calculation.hpp"
#include "kettle/field_options.hpp"

namespace samovar::kettle::calculator {
namespace {

// The type of A picks the arithmetic, and the other operands are converted to it.
Expr in(const Call& call, Slot slot) {
  if (is_numeric(call.type(A))) return call.as(call.type(A), slot);
  throw invalid("{} cannot be calculated, as the field {} is of type {}", shown(call.result.name),
                shown(call.names[A].text), type_name(call.type(A)))
      .at(call.names[A].place);
}

Expr hundred(const Call& call) { return fn::whole_number(call.type(A), 100); }
Expr share(const Call& call) { return fn::divide(fn::multiply(in(call, A), in(call, B)), hundred(call)); }
Expr square(const Expr& value) { return fn::multiply(value, value); }

Expr sum(const Call& call, const std::vector<Slot>& slots) {
  const Type type = call.type(A);
  if (type == Type::String) {
    std::vector<Expr> parts;
    parts.reserve(slots.size());
    for (const Slot slot : slots) parts.push_back(call.as(type, slot));
    return fn::concatenate(std::move(parts));
  }
  Expr total = call[A].value;
  for (const Slot slot : std::span(slots).subspan(1)) {
    if (type == Type::Boolean) {
      total = fn::apply("or", +[](bool a, bool b) { return a || b; }, total, call.as(type, slot));
    } else {
      // Kettle skips a field that has a value and converts to null, as the empty string does.
      const Expr term = in(call, slot);
      const bool may_vanish = call.type(slot) == Type::String;
      total = may_vanish ? choose(fn::exactly_one(fn::is_null(term), fn::is_null(call[slot].value)), total,
                                  fn::add(total, term))
                         : fn::add(total, term);
    }
  }
  return total;
}

Expr difference(const Call& call) {
  const Type type = is_numeric(call.type(A)) ? call.type(A) : Type::Integer;
  return fn::subtract(call.as(type, A), call.as(type, B));
}

void repeat(std::string& out, std::string_view text, int64_t count) { fn::repeat(out, text, count < 0 ? 1 : count); }

Expr product(const Call& call) {
  for (const auto& [text, count] : {std::pair(A, B), std::pair(B, A)}) {
    if (call.type(text) == Type::String && is_numeric(call.type(count))) {
      return fn::apply("repeat", Purity::Partial, repeat, call[text].value, call.as(Type::Integer, count));
    }
  }
  return fn::multiply(in(call, A), in(call, B));
}

Expr round(const Call& call, Rounding rounding) { return fn::round(in(call, A), fn::integer(0), rounding); }
Expr round_to_b(const Call& call, Rounding rounding) {
  return fn::round(in(call, A), call.as(Type::Integer, B), rounding);
}

// By the numbers of BigDecimal's modes, and -1 for Kettle's own.
Expr round_by_mode(const Call& call, const Expr& places, Slot mode) {
  constexpr std::array roundings{Rounding::HalfCeiling, Rounding::Up,       Rounding::Down,
                                 Rounding::Ceiling,     Rounding::Floor,    Rounding::HalfUp,
                                 Rounding::HalfDown,    Rounding::HalfEven, Rounding::Unnecessary};
  const Expr value = in(call, A), number = call.as(Type::Integer, mode);
  Expr result = fn::failure(value->type, "the rounding mode must be -1 to 7");
  for (int i = 0; i < std::ssize(roundings); ++i) {
    result = choose(fn::compare(fn::Relation::Equal, number, fn::integer(i - 1)),
                    fn::round(value, places, roundings[i]), result);
  }
  return fn::null_if(fn::is_null(number), result);
}

Expr round_as_set(const Call& call) {
  const bool to_even = equals_ignoring_case(call.step.variables().get("ROUND_2_MODE"), "ROUND_HALF_EVEN");
  return round_to_b(call, to_even ? Rounding::HalfEven : Rounding::HalfCeiling);
}

// Here the result's type picks the arithmetic.
Expr remainder(const Call& call) {
  const Type type = is_numeric(call.result.type) ? call.result.type : in(call, A)->type;
  return fn::remainder(call.as(type, A), call.as(type, B));
}

}  // namespace

std::vector<Function> number_functions() {
  using enum Type;
  return {
      {"CONSTANT", String, [](const Call& c) { return c.has(A) ? constant_text_of(c.names[A].text) : c[A].value; }},
      {"COPY_FIELD", no_type, [](const Call& c) { return c[A].value; }},
      {"NVL", no_type, [](const Call& c) { return fn::if_null(c[A].value, c.as(c.type(A), B)); }},
      {"ADD", Number, [](const Call& c) { return sum(c, {A, B}); }},
      {"ADD3", Number, [](const Call& c) { return sum(c, {A, B, C}); }},
      {"SUBTRACT", Number, difference},
      {"MULTIPLY", Number, product},
      {"DIVIDE", Number, [](const Call& c) { return fn::divide(in(c, A), in(c, B)); }},
      {"REMAINDER", Number, remainder},
      {"SQUARE", Number, [](const Call& c) { return square(in(c, A)); }},
      {"SQUARE_ROOT", Number, [](const Call& c) { return fn::square_root(in(c, A)); }},
      {"ABS", Integer, [](const Call& c) { return fn::absolute(in(c, A)); }},
      {"PERCENT_1", Number, [](const Call& c) { return fn::divide(fn::multiply(in(c, A), hundred(c)), in(c, B)); }},
      {"PERCENT_2", Number, [](const Call& c) { return fn::subtract(in(c, A), share(c)); }},
      {"PERCENT_3", Number, [](const Call& c) { return fn::add(in(c, A), share(c)); }},
      {"COMBINATION_1", Number, [](const Call& c) { return fn::add(in(c, A), fn::multiply(in(c, B), in(c, C))); }},
      {"COMBINATION_2", Number,
       [](const Call& c) { return fn::square_root(fn::add(square(in(c, A)), square(in(c, B)))); }},
      {"ROUND_1", Integer, [](const Call& c) { return round(c, Rounding::HalfCeiling); }},
      {"ROUND_2", Number, round_as_set},
      {"ROUND_STD_1", Integer, [](const Call& c) { return round(c, Rounding::HalfUp); }},
      {"ROUND_STD_2", Number, [](const Call& c) { return round_to_b(c, Rounding::HalfUp); }},
      {"ROUND_CUSTOM_1", Number, [](const Call& c) { return round_by_mode(c, fn::integer(0), B); }},
      {"ROUND_CUSTOM_2", Number, [](const Call& c) { return round_by_mode(c, c.as(Integer, B), C); }},
      {"CEIL", Integer, [](const Call& c) { return round(c, Rounding::Ceiling); }},
      {"FLOOR", Integer, [](const Call& c) { return round(c, Rounding::Floor); }},
  };
}

}  // namespace samovar::kettle::calculator
