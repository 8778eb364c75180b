#include <algorithm>

#include "base/strings.hpp"
#include "data/column_builder.hpp"
#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "expr/source_text.hpp"
#include "kettle/formula/term.hpp"

namespace samovar::kettle::formula {
namespace {

// A sign comes before those that it starts with.
constexpr std::array<std::pair<std::string_view, int>, 12> precedences{{{"<>", 1},
                                                                        {"<=", 1},
                                                                        {">=", 1},
                                                                        {"=", 1},
                                                                        {"<", 1},
                                                                        {">", 1},
                                                                        {"&", 2},
                                                                        {"+", 3},
                                                                        {"-", 3},
                                                                        {"*", 4},
                                                                        {"/", 4},
                                                                        {"^", 5}}};

class Parser {
 public:
  Parser(std::string_view text, const Fields& fields, const ValueSettings& settings)
      : source_(text, SourceText::Comments::Dashes), fields_(fields), to_(settings) {}

  Expr formula(Type type) {
    const Term term = expression();
    if (!source_.at_end()) throw source_.expected("the end");
    return to_.stored(term, type);
  }

 private:
  Term expression(int weakest = 1) {
    const SourceText::Nesting nesting(source_);
    Term left = operand();
    while (true) {
      const auto* const sign =
          std::ranges::find_if(precedences, [&](const auto& known) { return source_.sees(known.first); });
      if (sign == precedences.end() || sign->second < weakest) return left;
      source_.advance(sign->first.size());
      left = operation(sign->first, left, expression(sign->second + 1), to_);
    }
  }

  Term operand() {
    const bool is_negative = !source_.take("+") && source_.take("-");
    Term term = primary();
    if (source_.take("%")) term = operation("/", term, number_term(fn::integer(100)), to_);
    if (!is_negative) return term;
    const bool is_whole = term.value->kind == ExprNode::Kind::Constant && term.value->type == Type::Integer;
    if (is_whole) return number_term(fn::integer(-term.value->value.view<int64_t>()[0]));
    return operation("-", number_term(fn::integer(0)), term, to_);
  }

  // A quote inside is written twice.
  std::string quoted() {
    const std::string_view rest = source_.rest();
    size_t end = rest.find('"', 1);
    while (end != rest.npos && rest.substr(end).starts_with("\"\"")) end = rest.find('"', end + 2);
    if (end == rest.npos) throw source_.located(invalid("a quote is not closed"), source_.position());
    source_.advance(end + 1);
    return replace_all(rest.substr(1, end - 1), "\"\"", "\"");
  }

  std::string field_name() {
    if (source_.sees("[\"")) {
      source_.advance(1);
      std::string name = quoted();
      source_.expect("]");
      return name;
    }
    const size_t end = source_.rest().find(']');
    if (end == std::string_view::npos) throw source_.located(invalid("a [ is not closed"), source_.position());
    return std::string(source_.advance(end + 1).substr(1, end - 1));
  }

  Term field(const std::string& name) const {
    const Expr value = fields_[fields_.schema().require(name)].value;
    if (is_temporal(value->type)) return {Kind::DateTime, convert(value, Type::Date, {}, {}), true};
    if (value->type == Type::Binary) throw unsupported("a formula cannot read the Binary field {}", shown(name));
    return {is_numeric(value->type)        ? Kind::Number
            : value->type == Type::Boolean ? Kind::Logical
                                           : Kind::Text,
            value, true};
  }

  Term call(const std::string& name, std::vector<Term> arguments) const {
    for (const auto group : {logic_functions, number_functions, text_functions, date_functions}) {
      for (const Function& function : group()) {
        if (!equals_ignoring_case(function.name, name)) continue;
        if (arguments.size() < function.fewest || arguments.size() > function.most) {
          throw invalid("{} cannot take {} arguments", function.name, arguments.size());
        }
        return function.build({to_, std::move(arguments)});
      }
    }
    throw unsupported("the function {} is not supported", shown(name));
  }

  Term primary() {
    const size_t start = source_.position();
    if (source_.take("(")) {
      Term inner = expression();
      source_.expect(")");
      return inner;
    }
    if (source_.sees("\"")) return text_term(constant_text_of(quoted()));
    if (source_.sees("[")) return [&, name = field_name()] { return source_.at(start, [&] { return field(name); }); }();
    if (const std::optional<Decimal> number = Decimal::parse(source_.number())) {
      const std::optional<int64_t> whole = parse_integer(source_.advance(source_.number().size()));
      return number_term(whole ? fn::integer(*whole) : constant(constant_column(*number)));
    }
    if (source_.sees("{")) throw source_.located(unsupported("an array is not supported"), start);
    if (source_.word().empty()) throw source_.expected("a value");
    const std::string name = source_.expect_word();
    if (equals_ignoring_case(name, "null") && !source_.sees("(")) return {};
    if (!source_.take("("))
      throw source_.located(invalid("a field is written [{0}], and a function {0}()", name), start);
    std::vector<Term> arguments;
    while (!source_.take(")")) {
      if (!arguments.empty()) source_.expect(";");
      arguments.push_back(source_.sees(";") || source_.sees(")") ? Term() : expression());
    }
    return source_.at(start, [&] { return call(name, std::move(arguments)); });
  }

  SourceText source_;
  const Fields& fields_;
  Conversions to_;
};

}  // namespace

Expr compile(std::string_view source, const Fields& fields, Type type, const ValueSettings& settings) {
  return Parser(source, fields, settings).formula(type);
}

}  // namespace samovar::kettle::formula
