#include "expr/java/library.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/patterns.hpp"

namespace samovar::java {
namespace {

using enum Class;

Class class_of(char letter) {
  // In the order of Class.
  return static_cast<Class>(std::string_view("-zcildsbt-yufgr").find(static_cast<char>(std::tolower(letter))));
}

bool is_capital(char letter) { return std::isupper(letter) != 0; }

bool lists(std::string_view names, std::string_view name) { return std::ranges::count(split(names, "|"), name) > 0; }

std::optional<Value> try_method(const Method& method, std::string_view owner, std::string_view separator,
                                std::string_view name, Call call, std::span<const Value> arguments) {
  const std::string_view signature = method.signature;
  const size_t dot = signature.find(separator), open = signature.find('(');
  if (dot == signature.npos || !lists(signature.substr(0, dot), owner) ||
      !lists(signature.substr(dot + separator.size(), open - dot - separator.size()), name)) {
    return std::nullopt;
  }
  std::string parameters(signature.substr(open + 1, signature.size() - open - 3));
  const size_t needed = std::min(parameters.find(';'), parameters.size());
  std::erase(parameters, ';');
  if (arguments.size() < needed || arguments.size() > parameters.size()) return std::nullopt;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const char letter = parameters[i];
    if (letter != 'o' && !widens(arguments[i].type, class_of(letter))) return std::nullopt;
    Value& value = call.values.emplace_back(letter == 'o' ? arguments[i] : cast(arguments[i], class_of(letter), false));
    if (letter != 'o' && !is_capital(letter)) value.value = dereferenced(value);
  }
  const Class result = class_of(signature.back());
  return Value{result, method.build(call), is_capital(signature.back()) && result <= Double};
}

Value call_listed(std::string_view owner, std::string_view separator, std::string_view name, const Call& call,
                  std::span<const Value> arguments) {
  for (const auto group : {text_methods, number_methods, date_methods}) {
    for (const Method& method : group()) {
      if (auto result = try_method(method, owner, separator, name, call, arguments)) return *std::move(result);
    }
  }
  std::vector<std::string> classes;
  for (const Value& argument : arguments) classes.emplace_back(class_name(argument.type));
  throw unsupported("{}({}) is not supported",
                    name == "new" ? fmt::format("new {}", owner) : fmt::format("{}.{}", owner, name),
                    join(classes, ", "));
}

Expr equals(const Expr& target, Class type, const Value& other) {
  if (other.type != type) return fn::both(fn::is_null(target), fn::boolean(false));
  Expr same = fn::compare_as_sorted(fn::Relation::Equal, target, other.value, {}, {.empty_is_null = false});
  if (type != BigDecimal) return same;
  const auto scale = [](const Expr& value) { return call_method({BigDecimal, value}, "scale", {}, {}).value; };
  return fn::both(same, fn::compare(fn::Relation::Equal, scale(target), scale(other.value)));
}

Expr order_of(const Expr& a, const Expr& b) {
  const auto holds = [&](fn::Relation relation) { return fn::compare_as_sorted(relation, a, b, {}, {}); };
  return choose(holds(fn::Relation::Less), fn::integer(-1),
                choose(holds(fn::Relation::Greater), fn::integer(1), fn::integer(0)));
}

}  // namespace

Value call_method(const Value& target, std::string_view name, const std::vector<Value>& arguments,
                  const ValueSettings& settings) {
  Value self = target;
  self.value = dereferenced(target);
  const size_t count = arguments.size();
  const auto is = [&](size_t index, Class type) { return widens(arguments[index].type, type); };
  if (name == "toString" && count == 0) return {String, text_of(self, settings)};
  if (name == "equals" && count == 1 && self.type < Bytes)
    return {Boolean, equals(self.value, self.type, arguments[0])};
  if (name == "compareTo" && count == 1 && self.type < Bytes && self.type != String && arguments[0].type == self.type) {
    return {Int, order_of(self.value, dereferenced(arguments[0]))};
  }
  if (self.type == String && name == "split" && (count == 1 || (count == 2 && is(1, Int))) &&
      arguments[0].type == String) {
    return {Parts, self.value, false, {arguments[0], count == 2 ? arguments[1] : Value{Int, fn::integer(0)}}};
  }
  if (self.type == Parts && (name == "length" || (name == "[]" && count == 1 && is(0, Int)))) {
    const Expr pattern = dereferenced(self.items[0]), limit = dereferenced(self.items[1]);
    if (name == "length") return {Int, fn::split_count(self.value, pattern, limit)};
    return {String, fn::split_part(self.value, pattern, limit, dereferenced(arguments[0]))};
  }
  if (self.type == Timestamp) self = cast(self, Date, false);
  return call_listed(class_name(self.type), ".", name, {{self}, settings}, arguments);
}

Value call_static(std::string_view owner, std::string_view name, const std::vector<Value>& arguments,
                  const ValueSettings& settings) {
  const std::vector<std::string_view> modes{"UP",      "DOWN",      "CEILING",   "FLOOR",
                                            "HALF_UP", "HALF_DOWN", "HALF_EVEN", "UNNECESSARY"};
  const bool is_old_mode = owner == "BigDecimal" && name.starts_with("ROUND_");
  if (const auto mode = std::ranges::find(modes, name.substr(is_old_mode ? 6 : 0));
      mode != modes.end() && (is_old_mode || owner == "RoundingMode")) {
    return {is_old_mode ? Int : RoundingMode, fn::integer(mode - modes.begin())};
  }
  if (owner == "String" && name == "format" && !arguments.empty() && arguments[0].type == String) {
    const bool is_array = arguments.size() == 2 && arguments[1].type == Array;
    return {String, format_values(arguments[0].value, is_array ? arguments[1].items : std::span(arguments).subspan(1),
                                  settings)};
  }
  return call_listed(owner, "::", name, {{}, settings}, arguments);
}

}  // namespace samovar::java
