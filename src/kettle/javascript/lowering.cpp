#include "kettle/javascript/lowering.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "expr/functions/apply.hpp"
#include "expr/functions/arithmetic.hpp"
#include "expr/functions/bulk_text.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/shortcut.hpp"
#include "expr/functions/text.hpp"
#include "expr/functions/utf16.hpp"

// A function here fails where JavaScript's would do something unusual. The engine then runs that batch.
namespace samovar::kettle {
namespace {

using Arguments = const std::vector<Expr>&;
using Operation = Expr (*)(Arguments);

constexpr double largest_exact = 0x1p53;

Error unusual() { return invalid("the value needs the JavaScript engine"); }

int64_t whole(double value) {
  if (!(std::abs(value) <= largest_exact)) throw unusual();
  return static_cast<int64_t>(value);
}

Expr number_text(const Expr& number) {
  const auto write = [](std::string& out, double value) {
    if (value != 0 && !(std::abs(value) >= 1e-6 && std::abs(value) <= largest_exact)) throw unusual();
    char digits[32];
    out.append(digits, std::to_chars(digits, std::end(digits), value + 0.0, std::chars_format::fixed).ptr);
  };
  return lift("text", Purity::Partial, write, number);
}

Expr slice(Arguments a) {
  const auto cut = [](const Text& value, double from, double to) {
    std::string_view text = value.view();
    const int64_t begin = whole(from), end = whole(to);
    if (begin < 0 || end < begin) throw unusual();
    const auto head = text.substr(0, end);
    if (std::ranges::all_of(head, [](char byte) { return static_cast<signed char>(byte) >= 0; })) {
      text = head.substr(std::min<size_t>(begin, head.size()));
    } else if (std::ranges::any_of(text, [](char byte) { return static_cast<uint8_t>(byte) >= 0xF0; })) {
      throw unusual();
    } else {
      text = fn::utf16_slice(text, begin, end);
    }
    return Text(text.data(), text.size());
  };
  return fn::with_shortcut(lift("slice", Purity::Partial, cut, a[0], a[1], a[2]), fn::slice_in_bulk);
}

double rounded(double value) {
  const double below = std::floor(value);
  return std::copysign(value - below >= 0.5 ? below + 1 : below, value);
}

double position(std::string_view text, std::string_view part) { return static_cast<double>(fn::index_of(text, part)); }

Expr as_number(const Expr& integer) {
  return lift("number", Purity::Total, [](int64_t value) { return static_cast<double>(value); }, integer);
}

template <Expr (*Function)(const Expr&)>
Expr unary(Arguments a) {
  return Function(a[0]);
}
template <Expr (*Function)(const Expr&, const Expr&)>
Expr binary(Arguments a) {
  return Function(a[0], a[1]);
}
template <fn::Relation Relation>
Expr comparison(Arguments a) {
  return fn::compare(Relation, a[0], a[1]);
}

const std::map<std::string_view, Operation>& operations() {
  using enum fn::Relation;
  static const std::map<std::string_view, Operation> all = {
      {"+", binary<fn::add>},
      {"-", binary<fn::subtract>},
      {"*", binary<fn::multiply>},
      {"/", binary<fn::divide>},
      {"%", binary<fn::remainder>},
      {"<", comparison<Less>},
      {"<=", comparison<LessOrEqual>},
      {">", comparison<Greater>},
      {">=", comparison<GreaterOrEqual>},
      {"==", comparison<Equal>},
      {"and", binary<fn::both>},
      {"or", binary<fn::either>},
      {"not", unary<fn::is_false>},
      {"ifNull", binary<fn::if_null>},
      {"negate", unary<fn::negate>},
      {"abs", unary<fn::absolute>},
      {"upper", unary<fn::upper_case>},
      {"lower", unary<fn::lower_case>},
      {"asNumber", unary<as_number>},
      {"asText", unary<number_text>},
      {"slice", slice},
      {"isNull", [](Arguments a) { return fn::is_null(a[0]); }},
      {"choose", [](Arguments a) { return choose(a[0], a[1], a[2]); }},
      {"concatenate", [](Arguments a) { return fn::concatenate(a); }},
      {"length", [](Arguments a) { return as_number(fn::length(a[0])); }},
      {"indexOf", [](Arguments a) { return fn::apply("index_of", position, a[0], a[1]); }},
      {"round", [](Arguments a) { return fn::apply("round", rounded, a[0]); }},
      {"floor", [](Arguments a) { return fn::apply("floor", +[](double value) { return std::floor(value); }, a[0]); }},
      {"ceil", [](Arguments a) { return fn::apply("ceil", +[](double value) { return std::ceil(value); }, a[0]); }},
      {"asInteger", [](Arguments a) { return fn::apply("integer", Purity::Partial, whole, a[0]); }},
      {"failIf", [](Arguments a) { return choose(a[0], fn::failure(Type::Boolean, "null"), fn::boolean(false)); }},
  };
  return all;
}

// A node is an operation's name and then its arguments, which are the numbers of earlier nodes.
Expr expression_of(js::Value node, const std::vector<Expr>& earlier, const Fields& input) {
  const std::string name = node.at(0).text();
  const js::Value first = node.at(1);
  if (name == "field") return input[static_cast<ColumnIndex>(first.number())].value;
  if (name == "string") return first.is_null() ? null_of(Type::String) : constant_text_of(first.text());
  if (name == "number") return first.is_null() ? null_of(Type::Number) : fn::number(first.number());
  if (name == "boolean") return first.is_null() ? null_of(Type::Boolean) : fn::boolean(first.boolean());
  std::vector<Expr> arguments;
  for (size_t i = 1; i < node.size(); ++i) arguments.push_back(earlier.at(static_cast<size_t>(node.at(i).number())));
  return operations().at(name)(arguments);
}

}  // namespace

CompiledStep::Lowered lowered_script(js::Value description, const Fields& input) {
  const js::Value nodes = description["nodes"];
  std::vector<Expr> all;
  for (size_t i = 0; i < nodes.size(); ++i) all.push_back(expression_of(nodes.at(i), all, input));
  const auto one = [&](js::Value index) {
    return index.is_null() ? nullptr : all.at(static_cast<size_t>(index.number()));
  };
  const auto several = [&](js::Value indexes) {
    std::vector<Expr> expressions(indexes.size());
    for (size_t i = 0; i < expressions.size(); ++i) expressions[i] = one(indexes.at(i));
    return expressions;
  };
  return {several(description["checks"]), several(description["values"]), one(description["isKept"])};
}

}  // namespace samovar::kettle
