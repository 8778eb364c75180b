#include "expr/java/value.hpp"

#include <cmath>

#include "expr/convert.hpp"
#include "expr/functions/apply.hpp"
#include "expr/functions/arithmetic.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/java_text.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/text.hpp"
#include "expr/functions/utf16.hpp"

namespace samovar::java {
namespace {

using enum Class;
using fn::Relation;

constexpr std::array<std::string_view, 17> class_names{
    "null",         "boolean",  "char",      "int",    "long",          "double",           "String",
    "BigDecimal",   "Date",     "Timestamp", "byte[]", "StringBuilder", "SimpleDateFormat", "DecimalFormat",
    "RoundingMode", "String[]", "Object[]"};

Class promoted(Class a, Class b = Int) { return std::max({a, b, Int}); }

Expr truth_of(const Value& value) {
  if (value.type != Boolean) throw invalid("a boolean is needed, not a {}", class_name(value.type));
  return dereferenced(value);
}

Value in_range(Class type, const Expr& value) { return {type, type == Int ? checked_int(value) : value}; }

// Java would compare two objects by their addresses, which says nothing about a row.
Expr are_equal(const Value& left, const Value& right) {
  if (left.type == Null || right.type == Null) return fn::is_null(left.type == Null ? right.value : left.value);
  if (is_numeric(left.type) && is_numeric(right.type) && !(left.is_boxed && right.is_boxed)) {
    const Class type = promoted(left.type, right.type);
    return fn::compare(Relation::Equal, numeric_cast(left, type).value, numeric_cast(right, type).value);
  }
  if (left.type != right.type)
    throw invalid("a {} cannot be compared with a {}", class_name(left.type), class_name(right.type));
  if (left.type > Bytes) throw unsupported("comparing {} objects is not supported", class_name(left.type));
  if (left.type == Boolean && left.is_boxed != right.is_boxed)
    return fn::compare(Relation::Equal, truth_of(left), truth_of(right));
  return fn::compare_as_sorted(Relation::Equal, left.value, right.value, {}, {.empty_is_null = false});
}

Value shifted(std::string_view sign, const Value& left, const Value& right) {
  const Class type = promoted(left.type);
  const auto shift = [bits = type == Int ? 32 : 64, is_left = sign == "<<", fills = sign == ">>"](int64_t number,
                                                                                                  int64_t count) {
    const uint64_t all = bits == 32 && !fills ? static_cast<uint32_t>(number) : number;
    count &= bits - 1;
    const int64_t result = fills ? number >> count : static_cast<int64_t>(is_left ? all << count : all >> count);
    return bits == 32 ? int64_t{static_cast<int32_t>(result)} : result;
  };
  return {type, lift("shift", Purity::Total, shift, dereferenced(left), dereferenced(right))};
}

std::optional<Value> on_numbers(std::string_view sign, const Value& left, const Value& right) {
  const Class type = promoted(left.type, right.type);
  const Expr a = numeric_cast(left, type).value, b = numeric_cast(right, type).value;
  if (const size_t at = std::string_view("+-*/%").find(sign); at != sign.npos) {
    return in_range(type, std::array{fn::add, fn::subtract, fn::multiply, fn::divide, fn::remainder}[at](a, b));
  }
  for (const auto& [spelling, relation] : {std::pair("<", Relation::Less),
                                           {"<=", Relation::LessOrEqual},
                                           {">", Relation::Greater},
                                           {">=", Relation::GreaterOrEqual}}) {
    if (sign == spelling) return Value{Boolean, fn::compare(relation, a, b)};
  }
  if (type == Double) return std::nullopt;
  if (sign == "&") return Value{type, fn::apply("bit_and", +[](int64_t x, int64_t y) { return x & y; }, a, b)};
  if (sign == "|") return Value{type, fn::apply("bit_or", +[](int64_t x, int64_t y) { return x | y; }, a, b)};
  if (sign == "^") return Value{type, fn::apply("bit_xor", +[](int64_t x, int64_t y) { return x ^ y; }, a, b)};
  if (sign.starts_with("<<") || sign.starts_with(">>")) return shifted(sign, left, right);
  return std::nullopt;
}

}  // namespace

std::string_view class_name(Class type) { return class_names[static_cast<size_t>(type)]; }

Type storage_of(Class type) {
  constexpr std::array types{Type::String, Type::Boolean, Type::Integer, Type::Integer,   Type::Integer, Type::Number,
                             Type::String, Type::Decimal, Type::Date,    Type::Timestamp, Type::Binary};
  return type <= Bytes ? types[static_cast<size_t>(type)] : type == RoundingMode ? Type::Integer : Type::String;
}

Value boxed(const Expr& value) {
  constexpr std::array classes{String, Long, Double, BigDecimal, Boolean, Date, Timestamp, Bytes};
  const Class type = classes.at(static_cast<size_t>(value->type));
  return {type, value, type <= Double};
}

bool widens(Class from, Class to) {
  return from == to || (is_numeric(from) && is_numeric(to) && from < to) || (from == Null && to >= String) ||
         (from == Timestamp && to == Date);
}

Expr dereferenced(const Value& value) {
  const bool is_primitive = value.type >= Boolean && value.type <= Double && !value.is_boxed;
  if (is_primitive || (value.value->kind == ExprNode::Kind::Constant && !value.value->value.is_null(0)))
    return value.value;
  return fn::not_null(value.value, fmt::format("{} is null where a value is needed; test it with != null first",
                                               describe(value.value)));
}

Value numeric_cast(const Value& value, Class to) {
  Expr number = dereferenced(value);
  if (to == Double) return {to, convert(number, Type::Number, {}, {})};
  if (value.type == Double) {
    number = to == Long ? fn::apply("to_long", fn::saturated<int64_t>, number)
                        : fn::apply("to_int", fn::saturated<int32_t>, number);
  } else if (value.type == Long && to == Int) {
    number = fn::apply("to_int", +[](int64_t x) -> int64_t { return static_cast<int32_t>(x); }, number);
  }
  return {
      to,
      to == Char && value.type != Char ? fn::apply("to_char", +[](int64_t x) { return x & 0xFFFF; }, number) : number};
}

Expr checked_int(const Expr& value) {
  const auto check = +[](int64_t number) {
    if (number != static_cast<int32_t>(number)) throw invalid("{} is out of range for an int", number);
    return number;
  };
  return fn::apply("int", Purity::Partial, check, value);
}

Expr text_of(const Value& value, const ValueSettings& settings) {
  if (value.type > StringBuilder || value.type == Bytes)
    throw unsupported("the text of a {} is not supported", class_name(value.type));
  const auto character =
      +[](std::string& out, int64_t code) { fn::append_utf16(out, std::u16string(1, static_cast<char16_t>(code))); };
  Expr text = value.value;
  if (value.type == Char) text = fn::apply("character", character, text);
  if (value.type == Boolean)
    text = fn::null_if(fn::is_null(text), choose(text, constant_text_of("true"), constant_text_of("false")));
  text = fn::java_text(text, settings);
  return text->kind == ExprNode::Kind::Constant && !text->value.is_null(0)
             ? text
             : fn::if_null(text, constant_text_of("null"));
}

Value unary_operation(char sign, const Value& operand) {
  if (sign == '!') return {Boolean, fn::is_false(truth_of(operand))};
  if (!is_numeric(operand.type) || (sign == '~' && operand.type == Double))
    throw invalid("{} cannot be applied to a {}", sign, class_name(operand.type));
  const Value number = numeric_cast(operand, promoted(operand.type));
  if (sign == '~') return *on_numbers("^", number, {Int, fn::integer(-1)});
  return sign == '-' ? in_range(number.type, fn::negate(number.value)) : number;
}

Value binary_operation(std::string_view sign, const Value& left, const Value& right, const ValueSettings& settings) {
  if (sign == "==") return {Boolean, are_equal(left, right)};
  if (sign == "!=") return {Boolean, fn::is_false(are_equal(left, right))};
  if (sign == "+" && (left.type == String || right.type == String)) {
    return {String, fn::concatenate({text_of(left, settings), text_of(right, settings)})};
  }
  if (left.type == Boolean && right.type == Boolean) {
    if (sign == "&&" || sign == "&") return {Boolean, fn::both(truth_of(left), truth_of(right))};
    if (sign == "||" || sign == "|") return {Boolean, fn::either(truth_of(left), truth_of(right))};
    if (sign == "^") return {Boolean, fn::exactly_one(truth_of(left), truth_of(right))};
  }
  if (is_numeric(left.type) && is_numeric(right.type)) {
    if (std::optional<Value> result = on_numbers(sign, left, right)) return *std::move(result);
  }
  throw invalid("{} cannot be applied to a {} and a {}", sign, class_name(left.type), class_name(right.type));
}

Value conditional(const Value& condition, Value if_true, Value if_false) {
  for (const auto& [side, other] : {std::pair(&if_true, &if_false), {&if_false, &if_true}}) {
    if (side->type == Null) *side = {other->type, null_of(storage_of(other->type)), other->type <= Double};
    if (side->type == Timestamp && other->type == Date) *side = cast(*side, Date, false);
  }
  if (is_numeric(if_true.type) && is_numeric(if_false.type) && if_true.type != if_false.type) {
    const Class type = promoted(if_true.type, if_false.type);
    if_true = numeric_cast(if_true, type);
    if_false = numeric_cast(if_false, type);
  }
  if (if_true.type != if_false.type || if_true.type >= Parts) {
    throw unsupported("a choice between a {} and a {} is not supported", class_name(if_true.type),
                      class_name(if_false.type));
  }
  return {if_true.type, choose(truth_of(condition), if_true.value, if_false.value),
          if_true.is_boxed || if_false.is_boxed};
}

std::optional<Class> class_named(std::string_view name) {
  for (const auto& [box, type] :
       {std::pair("Boolean", Boolean), {"Character", Char}, {"Integer", Int}, {"Long", Long}, {"Double", Double}}) {
    if (name == box) return type;
  }
  const auto* const found = std::find(class_names.begin() + 1, class_names.end(), name);
  return found == class_names.end() ? std::nullopt : std::optional(static_cast<Class>(found - class_names.begin()));
}

Value cast(const Value& value, Class to, bool is_boxed) {
  if (is_numeric(value.type) && is_numeric(to) && !is_boxed) return numeric_cast(value, to);
  if (value.type == Null) return {to, null_of(storage_of(to)), is_boxed};
  if (value.type == Timestamp && to == Date) return {to, convert(value.value, Type::Date, {}, {})};
  if (value.type != to) throw invalid("a {} cannot be cast to {}", class_name(value.type), class_name(to));
  return {to, to == Boolean && !is_boxed ? dereferenced(value) : value.value, is_boxed, value.items};
}

}  // namespace samovar::java
