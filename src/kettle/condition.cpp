#include "kettle/condition.hpp"

#include "expr/convert.hpp"
#include "expr/functions/apply.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/compiled.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/patterns.hpp"
#include "expr/functions/text.hpp"
#include "kettle/literal_field.hpp"
#include "kettle/new_field.hpp"
#include "kettle/operand_text.hpp"

namespace samovar::kettle {
namespace {

using Link = Condition::Link;
using Test = Condition::Test;
using fn::Relation;

// The text is in a fixed form, whatever the mask says. The mask serves a later conversion.
Operand constant_operand(const Condition::Value& value, const ValueSettings& settings) {
  const Type type = value.type == no_type ? Type::String : value.type;
  const Field as_saved{
      "constant", type, {.mask = type == Type::Date ? "yyyy/MM/dd HH:mm:ss.SSS" : "", .decimal = ".", .group = ","}};
  const std::string_view text = type == Type::String ? value.text : trimmed(value.text);
  Field field = new_field(as_saved.name, type, settings);
  if (!value.mask.empty()) field.format.mask = value.mask;
  field.format.length = value.length;
  field.format.precision = value.precision;
  return {field, constant(literal_value(as_saved, value.is_null ? "" : text, settings))};
}

// A ; after a \ does not separate, and every \ is dropped.
std::vector<std::string> list_items(std::string_view list) {
  std::vector<std::string> items(1);
  for (size_t i = 0; i < list.size(); ++i) {
    if (list[i] == ';' && (i == 0 || list[i - 1] != '\\')) {
      items.emplace_back();
    } else if (list[i] != '\\') {
      items.back() += list[i];
    }
  }
  if (items.back().empty()) items.pop_back();
  return items;
}

bool is_listed(std::string_view text, std::string_view list) { return std::ranges::count(list_items(list), text) > 0; }

Expr in_list(const Expr& text, const Expr& list) {
  const std::optional<std::string> known = fn::known_text(list);
  if (!known) return fn::apply("in_list", is_listed, text, list);
  const std::vector<std::string> items = list_items(*known);
  const Expr is_found = fn::compare(Relation::Less, fn::position_in(text, items), fn::integer(std::ssize(items)));
  return std::ranges::count(items, "") == 0 ? is_found : fn::both(is_found, fn::is_false(fn::is_null(text)));
}

// All else keeps its meaning in a regular expression.
void like_as_regex(std::string& out, std::string_view like) {
  out += replace_all(replace_all(like, "%", ".*"), "?", ".");
}

Expr like_pattern(const Expr& like) {
  const Expr pattern = fn::map_text("like_as_regex", like_as_regex, like);
  return fn::known_text(like) ? constant(evaluate_constant(pattern)) : pattern;
}

Expr bind_test(const Condition& condition, const Fields& fields, const ValueSettings& settings) {
  const Operand left = require(fields, condition.left);
  Expr is_null = fn::is_null(left.value, settings.empty_is_null), has_value = fn::is_false(is_null);
  if (condition.test == Test::IsNull) return is_null;
  if (condition.test == Test::IsNotNull) return has_value;

  Operand right = at_place(condition.left.place, [&] { return constant_operand(condition.value, settings); });
  if (right.value->value.is_null(0) && !condition.right.empty()) right = require(fields, condition.right);
  const auto compare = [&](Relation relation) {
    const bool widens = left.field.type == Type::Integer && right.field.type == Type::Number;
    const Type type = widens ? Type::Number : left.field.type;
    return fn::compare_as_sorted(relation, fields.as(type, left), fields.as(type, right), left.field.ordering,
                                 settings);
  };
  const auto text = [&](const Operand& operand) { return text_for_matching(operand, settings); };
  switch (condition.test) {
    case Test::NotEqual:
      return compare(Relation::NotEqual);
    case Test::Less:
      return fn::both(has_value, compare(Relation::Less));
    case Test::LessOrEqual:
      return fn::both(has_value, compare(Relation::LessOrEqual));
    case Test::Greater:
      return compare(Relation::Greater);
    case Test::GreaterOrEqual:
      return compare(Relation::GreaterOrEqual);
    case Test::Regexp:
      return fn::both(has_value, fn::matches(text(left), text(right)));
    case Test::Like:
      return fn::both(has_value, fn::matches(text(left), like_pattern(text(right))));
    case Test::InList:
      return in_list(text(left), fields.as(Type::String, right));
    case Test::Contains:
      return fn::contains(text(left), text(right));
    case Test::StartsWith:
      return fn::starts_with(text(left), text(right));
    case Test::EndsWith:
      return fn::both(has_value, fn::ends_with(text(left), text(right)));
    default:
      return compare(Relation::Equal);
  }
}

// There is no precedence: parts join from left to right.
Expr bind_parts(const std::vector<Condition>& parts, const Fields& fields, const ValueSettings& settings) {
  Expr result;
  for (const Condition& part : parts) {
    Expr next = bind_condition(part, fields, settings);
    if (result && (part.link == Link::OrNot || part.link == Link::AndNot)) next = fn::is_false(next);
    if (!result) {
      result = next;
    } else if (part.link == Link::Or || part.link == Link::OrNot) {
      result = fn::either(result, next);
    } else if (part.link == Link::And || part.link == Link::AndNot) {
      result = fn::both(result, next);
    } else if (part.link == Link::Xor) {
      result = fn::exactly_one(result, next);
    }
  }
  return result;
}

}  // namespace

void Condition::Value::describe(OptionSet<Value>& set) {
  set.add("type", &Value::type, type_names()).doc("Its type. It is converted to that of the left field.");
  set.add("text", &Value::text).doc("Its text. A date is `yyyy/MM/dd HH:mm:ss.SSS`, and a number has a decimal point.");
  set.add("is_null", &Value::is_null).tag("isnull").doc("It is null, whatever the text.");
  set.add("mask", &Value::mask).doc("Mask for the conversion.");
  set.add("length", &Value::length).doc("Length for the conversion.");
  set.add("precision", &Value::precision).doc("Number of decimals for the conversion.");
}

const Choices<Test>& Condition::test_names() {
  static const Choices<Test> names = {{"=", Test::Equal},
                                      {"<>", Test::NotEqual},
                                      {"<", Test::Less},
                                      {"<=", Test::LessOrEqual},
                                      {">", Test::Greater},
                                      {">=", Test::GreaterOrEqual},
                                      {"REGEXP", Test::Regexp},
                                      {"IS NULL", Test::IsNull},
                                      {"IS NOT NULL", Test::IsNotNull},
                                      {"IN LIST", Test::InList},
                                      {"CONTAINS", Test::Contains},
                                      {"STARTS WITH", Test::StartsWith},
                                      {"ENDS WITH", Test::EndsWith},
                                      {"LIKE", Test::Like},
                                      {"TRUE", Test::True}};
  return names;
}

void Condition::describe(OptionSet<Condition>& set) {
  const Choices<Link> links = {{"-", Link::None},       {"OR", Link::Or},          {"AND", Link::And},
                               {"OR NOT", Link::OrNot}, {"AND NOT", Link::AndNot}, {"XOR", Link::Xor},
                               {"NOT", Link::None}};
  set.add("negated", &Condition::negated).doc("Turns the result round.");
  set.add("operator", &Condition::link, links).doc("How it joins the parts before it, from left to right.");
  set.add("left", &Condition::left).tag("leftvalue").doc("Field to test.");
  set.add("function", &Condition::test, test_names())
      .doc("The test. REGEXP and LIKE (with % and ?) match the whole value.");
  set.add("right", &Condition::right).tag("rightvalue").doc("Field to compare it with.");
  set.add("value", &Condition::value).doc("Constant to compare it with.");
  set.add("conditions", &Condition::parts).tag("conditions/condition").doc("Its parts, in place of a test.");
}

Expr bind_condition(const Condition& condition, const Fields& fields, const ValueSettings& settings) {
  if (condition.empty()) return fn::boolean(false);
  const Expr holds = !condition.parts.empty() ? bind_parts(condition.parts, fields, settings)
                     : condition.test == Test::True
                         ? fn::boolean(true)
                         : for_field(condition.left.text, bind_test(condition, fields, settings));
  return condition.negated ? fn::is_false(holds) : holds;
}

}  // namespace samovar::kettle
