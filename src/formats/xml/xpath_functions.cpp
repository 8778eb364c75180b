#include <algorithm>
#include <array>
#include <cmath>

#include "base/strings.hpp"
#include "expr/functions/text.hpp"
#include "formats/xml/xpath.hpp"

namespace samovar::xml {
namespace {

using Context = XPathEvaluator::Context;
using Arguments = XPathFunction::Arguments;
using Reads = XPathFunction::Reads;

// Converts each argument to the type of the function's parameter.
template <auto Function, class... Parameters>
XPathValue converting(const XPathEvaluator& evaluator, Context /*context*/, Arguments arguments) {
  size_t next = 0;
  const auto take = [&]<class T>(T*) -> T {
    if constexpr (std::is_same_v<T, double>) {
      return next < arguments.size() ? evaluator.to_number(arguments[next++]) : INFINITY;
    } else {
      return evaluator.to_text(std::move(arguments[next++]));
    }
  };
  return std::apply(Function, std::tuple<Parameters...>{take(static_cast<Parameters*>(nullptr))...});
}

template <auto Function>
XPathValue of_first_node(const XPathEvaluator& evaluator, Context /*context*/, Arguments arguments) {
  const NodeSet& nodes = nodes_in(arguments[0]);
  return std::string(nodes.empty() ? "" : Function(evaluator.tree(), nodes.front()));
}

using String = std::string;

std::u32string code_points(std::string_view text) {
  std::u32string codes;
  while (!text.empty()) codes += take_code_point(text);
  return codes;
}

double rounded(double number) { return std::floor(number + 0.5); }

String substring(const String& text, double start, double length) {
  const double first = rounded(start), end = first + rounded(length);
  String part;
  double position = 0;
  for (const char32_t code : code_points(text)) {
    if (++position >= first && position < end) append_utf8(part, code);
  }
  return part;
}

String before(const String& text, const String& mark) {
  return text.find(mark) == String::npos ? "" : text.substr(0, text.find(mark));
}
String after(const String& text, const String& mark) {
  return text.find(mark) == String::npos ? "" : text.substr(text.find(mark) + mark.size());
}

String normalized(const String& text) {
  String result;
  for (const char byte : trimmed(text)) {
    const bool is_space = byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
    if (!is_space || !result.ends_with(' ')) result += is_space ? ' ' : byte;
  }
  return result;
}

String translated(const String& text, const String& from, const String& to) {
  const std::u32string olds = code_points(from), news = code_points(to);
  String result;
  for (const char32_t code : code_points(text)) {
    const size_t index = olds.find(code);
    if (index == String::npos || index < news.size()) append_utf8(result, index == String::npos ? code : news[index]);
  }
  return result;
}

template <void (*Convert)(String&, std::string_view)>
String in_case(const String& text) {
  String result;
  Convert(result, text);
  return result;
}

XPathValue concatenation(const XPathEvaluator& evaluator, Context /*context*/, Arguments arguments) {
  String result;
  for (XPathValue& argument : arguments) result += evaluator.to_text(std::move(argument));
  return result;
}

XPathValue sum(const XPathEvaluator& evaluator, Context /*context*/, Arguments arguments) {
  double total = 0;
  for (const NodeId node : nodes_in(arguments[0])) total += evaluator.to_number(NodeSet{node});
  return total;
}

XPathValue has_language(const XPathEvaluator& evaluator, Context context, Arguments arguments) {
  const Tree& tree = evaluator.tree();
  const String wanted = fold_case(evaluator.to_text(std::move(arguments[0]))) + '-';
  for (NodeId node = context.node; node != 0; node = tree.parent(node)) {
    for (NodeId attribute = node + 1; attribute < tree.first_child(node); ++attribute) {
      if (tree.name(attribute) == "xml:lang") return (fold_case(tree.value(attribute)) + '-').starts_with(wanted);
    }
  }
  return false;
}

std::string_view name_of(const Tree& tree, NodeId node) { return tree.name(node); }
std::string_view local_name_of(const Tree& tree, NodeId node) { return local_part(tree.name(node)); }
std::string_view uri_of(const Tree& tree, NodeId node) { return tree.namespace_uri(node); }

XPathValue last(const XPathEvaluator& /*evaluator*/, Context context, Arguments /*arguments*/) {
  return static_cast<double>(context.size);
}
XPathValue position(const XPathEvaluator& /*evaluator*/, Context context, Arguments /*arguments*/) {
  return static_cast<double>(context.position);
}
XPathValue count(const XPathEvaluator& /*evaluator*/, Context /*context*/, Arguments arguments) {
  return static_cast<double>(nodes_in(arguments[0]).size());
}
template <bool Wanted>
XPathValue truth(const XPathEvaluator& /*evaluator*/, Context /*context*/, Arguments arguments) {
  return (arguments.empty() || XPathEvaluator::to_boolean(arguments[0])) == Wanted;
}

String same_text(const String& text) { return text; }
double length(const String& text) { return static_cast<double>(code_points(text).size()); }
bool starts_with(const String& text, const String& part) { return text.starts_with(part); }
bool ends_with(const String& text, const String& part) { return text.ends_with(part); }
bool contains(const String& text, const String& part) { return text.find(part) != String::npos; }
double same_number(double number) { return number; }
double floor_of(double number) { return std::floor(number); }
double ceiling_of(double number) { return std::ceil(number); }

constexpr auto functions = std::to_array<XPathFunction>({
    {"last", 0, 0, last, Reads::Position, true},
    {"position", 0, 0, position, Reads::Position, true},
    {"count", 1, 1, count, Reads::Values, true},
    {"name", 0, 1, of_first_node<name_of>, Reads::OnlyNames},
    {"local-name", 0, 1, of_first_node<local_name_of>, Reads::OnlyNames},
    {"namespace-uri", 0, 1, of_first_node<uri_of>, Reads::OnlyNames},
    {"string", 0, 1, converting<same_text, String>},
    {"concat", 2, SIZE_MAX, concatenation},
    {"starts-with", 2, 2, converting<starts_with, String, String>},
    {"ends-with", 2, 2, converting<ends_with, String, String>},
    {"contains", 2, 2, converting<contains, String, String>},
    {"substring-before", 2, 2, converting<before, String, String>},
    {"substring-after", 2, 2, converting<after, String, String>},
    {"substring", 2, 3, converting<substring, String, double, double>},
    {"string-length", 0, 1, converting<length, String>, Reads::Values, true},
    {"normalize-space", 0, 1, converting<normalized, String>},
    {"translate", 3, 3, converting<translated, String, String, String>},
    {"lower-case", 1, 2, converting<in_case<fn::lower_case>, String>},
    {"upper-case", 1, 2, converting<in_case<fn::upper_case>, String>},
    {"boolean", 1, 1, truth<true>},
    {"not", 1, 1, truth<false>},
    {"true", 0, 0, truth<true>},
    {"false", 0, 0, truth<false>},
    {"lang", 1, 1, has_language},
    {"number", 0, 1, converting<same_number, double>, Reads::Values, true},
    {"sum", 1, 1, sum, Reads::Values, true},
    {"floor", 1, 1, converting<floor_of, double>, Reads::Values, true},
    {"ceiling", 1, 1, converting<ceiling_of, double>, Reads::Values, true},
    {"round", 1, 1, converting<rounded, double>, Reads::Values, true},
});

}  // namespace

const XPathFunction* find_xpath_function(std::string_view name) {
  const auto* found = std::ranges::find(functions, name, &XPathFunction::name);
  return found == functions.end() ? nullptr : found;
}

}  // namespace samovar::xml
