#include "expr/java/parser.hpp"

#include <algorithm>
#include <charconv>

#include "base/strings.hpp"
#include "data/java_double.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/utf16.hpp"
#include "expr/java/library.hpp"

namespace samovar::java {
namespace {

// A sign comes before those that it starts with.
constexpr std::array<std::pair<std::string_view, int>, 19> precedences{{{"||", 1},
                                                                        {"&&", 2},
                                                                        {"|", 3},
                                                                        {"^", 4},
                                                                        {"&", 5},
                                                                        {"==", 6},
                                                                        {"!=", 6},
                                                                        {">>>", 8},
                                                                        {"<<", 8},
                                                                        {">>", 8},
                                                                        {"<=", 7},
                                                                        {">=", 7},
                                                                        {"<", 7},
                                                                        {">", 7},
                                                                        {"+", 9},
                                                                        {"-", 9},
                                                                        {"*", 10},
                                                                        {"/", 10},
                                                                        {"%", 10}}};

bool is_class_name(std::string_view word) {
  return !word.empty() && std::isupper(static_cast<uint8_t>(word.front())) != 0;
}

// A call of constants becomes one, so that a mask or a pattern is compiled once.
Value folded(Value value) {
  const ExprNode& node = *value.value;
  const auto is_constant = [](const Expr& argument) { return argument->kind == ExprNode::Kind::Constant; };
  if (node.kind == ExprNode::Kind::Call && node.purity == Purity::Total &&
      std::ranges::all_of(node.arguments, is_constant)) {
    value.value = constant(evaluate_constant(value.value));
  }
  return value;
}

class Parser {
 public:
  Parser(SourceText& source, const Scope& scope) : source_(source), scope_(scope) {}

  Value expression() {
    const SourceText::Nesting nesting(source_);
    Value first = binary(1);
    const size_t start = source_.position();
    if (source_.sees("=")) throw outside("an assignment");
    if (!source_.take("?")) return first;
    const Value if_true = expression();
    source_.expect(":");
    const Value if_false = expression();
    return source_.at(start, [&] { return conditional(first, if_true, if_false); });
  }

 private:
  Error outside(std::string_view what) const {
    return source_.located(unsupported("{} is not supported", what), source_.position());
  }

  Value binary(int weakest) {
    Value left = unary();
    while (true) {
      if (source_.word() == "instanceof") throw outside("instanceof");
      const auto* const sign =
          std::ranges::find_if(precedences, [&](const auto& known) { return source_.sees(known.first); });
      if (sign == precedences.end() || sign->second < weakest) return left;
      const size_t start = source_.position();
      if (source_.sees("++") || source_.sees("--")) throw outside("an assignment");
      source_.advance(sign->first.size());
      const Value right = binary(sign->second + 1);
      left = source_.at(start, [&] { return folded(binary_operation(sign->first, left, right, scope_.settings)); });
    }
  }

  Value unary() {
    const SourceText::Nesting nesting(source_);
    const size_t start = source_.position();
    if (source_.sees("++") || source_.sees("--")) throw outside("an assignment");
    for (const std::string_view sign : {"-", "+", "!", "~"}) {
      if (!source_.take(sign)) continue;
      if (sign == "-" && !source_.number().empty()) return number(true);
      const Value operand = unary();
      return source_.at(start, [&] { return unary_operation(sign.front(), operand); });
    }
    if (source_.take("(") && !source_.word().empty() && !scope_.find(source_.word())) {
      const std::string name = class_at_start();
      if (name == "float" || name == "short" || name == "byte" || name == "Object") throw outside("a cast to " + name);
      if (const std::optional<Class> type = class_named(name); type && source_.take(")")) {
        const Value operand = unary();
        return source_.at(start, [&] { return cast(operand, *type, is_class_name(name) && *type <= Class::Double); });
      }
    }
    source_.go_to(start);
    return members_of(primary());
  }

  Value members_of(Value target) {
    while (true) {
      const size_t start = source_.position();
      std::string name = "[]";
      std::vector<Value> arguments;
      if (source_.take("[")) {
        arguments = list_until("]");
      } else if (source_.take(".")) {
        name = source_.expect_word();
        if (source_.take("(")) arguments = list_until(")");
      } else {
        return target;
      }
      target = source_.at(start, [&] { return call_method(target, name, arguments, scope_.settings); });
    }
  }

  std::vector<Value> list_until(std::string_view end) {
    std::vector<Value> items;
    while (!source_.take(end)) {
      if (!items.empty() && !source_.take(",")) throw source_.expected(shown(end));
      items.push_back(expression());
    }
    return items;
  }

  // Without the package, if that is one in which the library has classes.
  std::string class_at_start() {
    std::string package, name = source_.expect_word();
    while (!is_class_name(name) && source_.sees(".") && source_.take(".")) {
      package += name + ".";
      name = source_.expect_word();
    }
    for (const char* known : {"java.lang.", "java.math.", "java.util.", "java.text.", "java.sql.", "java.net.",
                              "org.apache.commons.lang.", "org.apache.commons.lang3."}) {
      if (package == known && package + name != "java.sql.Date") return name;
    }
    return package + name;
  }

  Value number(bool is_negative) {
    const size_t start = source_.position();
    const std::string_view rest = source_.rest();
    const bool is_hex = rest.starts_with("0x") || rest.starts_with("0X");
    std::string_view digits =
        is_hex ? rest.substr(2, rest.find_first_not_of("0123456789abcdefABCDEF", 2) - 2) : source_.number();
    if (!is_hex && rest.substr(digits.size()).starts_with('.')) digits = rest.substr(0, digits.size() + 1);
    const size_t size = digits.size() + (is_hex ? 2 : 0);
    const int suffix = size < rest.size() ? std::tolower(static_cast<uint8_t>(rest[size])) : 0;
    if (suffix == 'f') throw outside("a float");
    source_.advance(size + (suffix == 'l' || suffix == 'd' ? 1 : 0));
    if (!is_hex && (suffix == 'd' || digits.find_first_of(".eE") != digits.npos)) {
      const std::optional<double> value = parse_java_double(digits);
      if (value) return {Class::Double, fn::number(is_negative ? -*value : *value)};
    }
    const int base = is_hex ? 16 : digits.starts_with('0') ? 8 : 10;
    const uint64_t top_bit = uint64_t{1} << (suffix == 'l' ? 63 : 31);
    uint64_t bits = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), bits, base);
    if (error != std::errc() || end != digits.end() ||
        bits > (base == 10 ? top_bit - (is_negative ? 0 : 1) : (2 * top_bit) - 1)) {
      throw source_.located(invalid("{} is not {}", digits, suffix == 'l' ? "a long" : "an int; a long ends in L"),
                            start);
    }
    if (is_negative) bits = -bits;
    return suffix == 'l' ? Value{Class::Long, fn::integer(static_cast<int64_t>(bits))}
                         : Value{Class::Int, fn::integer(static_cast<int32_t>(bits))};
  }

  Value primary() {
    const size_t start = source_.position();
    if (source_.take("(")) {
      Value inner = expression();
      source_.expect(")");
      return inner;
    }
    if (!source_.number().empty()) return number(false);
    if (source_.sees("\"")) return {Class::String, constant_text_of(source_.take_quoted())};
    if (source_.sees("'")) {
      const std::u16string units = fn::to_utf16(source_.take_quoted());
      if (units.size() != 1)
        throw source_.located(invalid("single quotes hold one character; text needs double quotes"), start);
      return {Class::Char, fn::integer(units.front())};
    }
    if (source_.take_word("null")) return {};
    if (source_.take_word("true")) return {Class::Boolean, fn::boolean(true)};
    if (source_.take_word("false")) return {Class::Boolean, fn::boolean(false)};
    const bool is_reference = source_.sees("${");
    const std::string_view word =
        is_reference ? source_.rest().substr(0, source_.rest().find('}') + 1) : source_.word();
    if (word.empty()) throw source_.expected("a value");
    if (std::optional<Value> found = source_.at(start, [&] { return scope_.find(word); })) {
      source_.advance(word.size());
      return *std::move(found);
    }
    const Error unknown =
        source_.located(invalid("there is no field {}.{}", shown(word), suggestion(word, scope_.names)), start);
    if (is_reference) throw Error(unknown);
    const bool is_new = source_.take_word("new");
    const std::string owner = class_at_start();
    if (is_new && source_.take("[")) {
      if (!source_.take("]") || !source_.take("{")) throw outside("an array without its items");
      return {.type = Class::Array, .items = list_until("}")};
    }
    if (!is_new && !source_.take(".")) throw Error(unknown);
    const std::string name = is_new ? "new" : source_.expect_word();
    const std::vector<Value> arguments = source_.take("(") ? list_until(")") : std::vector<Value>();
    if (source_.sees("{")) throw outside("an anonymous class");
    return source_.at(start, [&] { return call_static(owner, name, arguments, scope_.settings); });
  }

  SourceText& source_;
  const Scope& scope_;
};

}  // namespace

Value parse_expression(SourceText& source, const Scope& scope) { return Parser(source, scope).expression(); }

Value compile(std::string_view text, const Scope& scope) {
  SourceText source(text);
  if (source.word() == "import") throw unsupported("import is not supported; give the class's full name");
  Value value = parse_expression(source, scope);
  if (!source.at_end()) throw source.expected("the end");
  return value;
}

}  // namespace samovar::java
