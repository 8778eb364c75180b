#include <algorithm>
#include <utility>

#include "base/strings.hpp"
#include "clover/ctl/parser.hpp"

namespace samovar::clover::ctl {
namespace {

struct Sign {
  std::string_view spelling, meaning;
  int precedence;
};

// A spelling comes before those that it starts with. Words match ignoring case.
constexpr auto signs = std::to_array<Sign>({
    {"||", "||", 1},   {"or", "||", 1},  {"&&", "&&", 2},   {"and", "&&", 2},     {"==", "==", 3}, {".eq.", "==", 3},
    {"!=", "!=", 3},   {"<>", "!=", 3},  {".ne.", "!=", 3}, {".in.", "in", 3},    {"<=", "<=", 4}, {"=<", "<=", 4},
    {".le.", "<=", 4}, {">=", ">=", 4},  {"=>", ">=", 4},   {".ge.", ">=", 4},    {"<", "<", 4},   {".lt.", "<", 4},
    {">", ">", 4},     {".gt.", ">", 4}, {"~=", "~=", 4},   {".regex.", "~=", 4}, {"?=", "?=", 4}, {"+", "+", 5},
    {"-", "-", 5},     {"*", "*", 6},    {"/", "/", 6},     {"%", "%", 6},
});

// Such as +=.
bool starts_with_update(std::string_view text) {
  return text.find_first_of("+-*/%") == 0 && text.substr(1).starts_with('=');
}

const Sign* sign_at_start(std::string_view text) {
  if (starts_with_update(text)) return nullptr;
  const std::string_view word = SourceText::word_at_start(text);
  for (const Sign& sign : signs) {
    if (equals_ignoring_case(word.empty() ? text.substr(0, sign.spelling.size()) : word, sign.spelling)) return &sign;
  }
  return nullptr;
}

// A name or a number.
std::string_view part_at_start(std::string_view text) {
  const std::string_view word = SourceText::word_at_start(text);
  return word.empty() ? text.substr(0, text.find_first_not_of("0123456789")) : word;
}

}  // namespace

Node Parser::whole_expression() {
  Node value = expression();
  text_.take(";");
  if (!text_.at_end()) throw text_.expected("the end");
  return value;
}

bool Parser::sees_assignment() const {
  return text_.sees(":=") || (text_.sees("=") && sign_at_start(text_.rest()) == nullptr);
}

Node Parser::expression() {
  const SourceText::Nesting nesting(text_);
  Node first = alternatives();
  if (const size_t start = text_.position(); starts_with_update(text_.rest())) {
    const std::string_view sign = text_.advance(2).substr(0, 1);
    Node operand = expression();
    return at(start, [&] {
      if (first.changes_variables) throw unsupported("{}= is not supported where its left side has an effect", sign);
      Node value = checker_.binary(sign, first, std::move(operand));
      return Host::is_entry(first) ? host_.write_entry(first, std::move(value))
                                   : checker_.assign(first, std::move(value));
    });
  }
  return sees_assignment() ? assignment(std::move(first), text_.position()) : std::move(first);
}

Node Parser::assignment(Node target, size_t start) {
  const bool is_wildcard = is_wildcard_ && target.type.kind == Kind::Record;
  if (!text_.take(":=")) text_.expect("=");
  const auto assign = [&](Node value) {
    return at(start, [&] {
      if (Host::is_entry(target)) return host_.write_entry(target, std::move(value));
      return is_wildcard ? checker_.copy_fields(target, std::move(value)) : checker_.assign(target, std::move(value));
    });
  };
  Node node = assign(expression());
  // A mapping of TL tries its alternatives until the field takes one.
  while (is_tl() && target.op == Op::Field && text_.take(":"))
    node = checker_.make(Op::Otherwise, target.type, nodes(std::move(node), assign(expression())));
  return node;
}

Node Parser::alternatives() {
  Node value = conditional();
  while (!is_tl() && !text_.sees(":=") && text_.take(":")) {
    const size_t start = text_.position();
    Node fallback = conditional();
    value = at(start, [&] { return checker_.otherwise(std::move(value), std::move(fallback)); });
  }
  return value;
}

Node Parser::conditional() {
  Node test = binary(1);
  const size_t start = text_.position();
  if (!text_.take("?")) return test;
  const SourceText::Nesting nesting(text_);
  Node if_true = conditional();
  text_.expect(":");
  Node if_false = conditional();
  return at(start, [&] { return checker_.choose(std::move(test), std::move(if_true), std::move(if_false)); });
}

Node Parser::binary(int weakest) {
  Node left = unary();
  for (const Sign* sign = nullptr; (sign = sign_at_start(text_.rest())) != nullptr && sign->precedence >= weakest;) {
    const size_t start = text_.position();
    text_.advance(sign->spelling.size());
    Node right = binary(sign->precedence + 1);
    left = at(start, [&] { return checker_.binary(sign->meaning, std::move(left), std::move(right)); });
  }
  return left;
}

Node Parser::incremented(Node target, std::string_view sign, bool is_postfix) {
  Node sum = checker_.binary(sign.substr(1), target, checker_.constant(whole_value(Kind::Integer, 1)));
  Node node = checker_.assign(std::move(target), std::move(sum));
  node.is_postfix = is_postfix;
  return node;
}

Node Parser::unary() {
  const SourceText::Nesting nesting(text_);
  const size_t start = text_.position();
  const bool is_not = equals_ignoring_case(text_.word(), "not") && !text_.advance(3).empty();
  for (const std::string_view sign : {"!", "++", "--", "-", "+"}) {
    if (!is_not && !text_.take(sign)) continue;
    Node operand = unary();
    return at(start, [&] {
      if (sign.size() == 2) return incremented(std::move(operand), sign, false);
      // TL's unary plus is the absolute value.
      if (sign == "+") return is_tl() ? checker_.call("as positive", nodes(std::move(operand))) : std::move(operand);
      return checker_.call(sign, nodes(std::move(operand)));
    });
  }
  return postfix();
}

Node Parser::postfix() {
  is_wildcard_ = false;
  Node node = primary();
  while (true) {
    const size_t start = text_.position();
    if (text_.take("[")) {
      std::optional<Node> key = is_tl() && text_.sees("]") ? std::nullopt : std::optional(expression());
      text_.expect("]");
      node = at(start, [&] { return checker_.item(std::move(node), std::move(key)); });
    } else if (text_.sees("++") || text_.sees("--")) {
      node = at(start, [&, sign = text_.advance(2)] { return incremented(std::move(node), sign, true); });
    } else if (text_.take(".*")) {
      is_wildcard_ = true;
    } else if (sign_at_start(text_.rest()) == nullptr && text_.take(".")) {
      const std::string name = text_.expect_word();
      if (!text_.take("(")) {
        const bool may_be_missing = is_tl() && node.data != nullptr;
        node = at(start, [&] { return checker_.member(std::move(node), name); });
        node.is_postfix = may_be_missing;
        continue;
      }
      std::vector<Node> all = arguments();
      all.insert(all.begin(), std::move(node));
      node = at(start, [&] { return checker_.call(name, std::move(all)); });
    } else {
      return node;
    }
  }
}

std::vector<Node> Parser::arguments(std::string_view end) {
  std::vector<Node> all;
  while (!text_.take(end)) {
    if (!all.empty() && !text_.take(",")) throw text_.expected(shown(end));
    all.push_back(expression());
  }
  return all;
}

Node Parser::primary() {
  const size_t start = text_.position();
  if (text_.take("(")) {
    Node inner = expression();
    text_.expect(")");
    return inner;
  }
  if (text_.take("[")) return at(start, [&, items = arguments("]")]() { return checker_.list(items); });
  if (text_.sees("${"))
    throw text_.located(environment("the parameter {} is not set", text_.rest().substr(0, text_.rest().find('}') + 1)),
                        start);
  if (text_.sees("$") || text_.sees("@")) return record_reference();
  if (std::optional<Value> value = literal()) return at(start, [&] { return checker_.constant(*std::move(value)); });
  if (text_.word().empty()) throw text_.expected("a value");
  return named();
}

Node Parser::named() {
  const size_t start = text_.position();
  const std::string name = text_.expect_word();
  if (text_.take("(")) {
    if (std::optional<Node> node = host_call(name)) return *std::move(node);
    std::vector<Node> all = arguments();
    const bool evaluates = is_tl() && (name == "eval" || name == "eval_exp") && all.size() == 1;
    return at(start, [&] {
      return evaluates ? evaluated(std::move(all[0]), name == "eval_exp") : checker_.call(name, std::move(all));
    });
  }
  if (const Node* variable = checker_.find_variable(name)) return *variable;
  if (name == "dictionary" && text_.take("."))
    return at(start, [&, entry = text_.expect_word()] { return host_.read_entry(entry); });
  return at(start, [&] {
    const auto* const symbol = std::ranges::find(symbols, name == "sec"           ? "second"
                                                          : name == "millisecond" ? "millisec"
                                                                                  : name);
    if (symbol == symbols.end())
      throw invalid("there is no variable {}.{}", shown(name), suggestion(name, checker_.variable_names()));
    return checker_.constant(whole_value(Kind::Symbol, symbol - symbols.begin()));
  });
}

// After the name and its "(".
std::optional<Node> Parser::host_call(std::string_view name) {
  const size_t start = text_.position();
  if (name == "read_dict" || name == "write_dict" || name == "delete_dict" || name == "dict_get_str" ||
      name == "dict_put_str") {
    std::vector<Node> all = arguments();
    return at(start, [&] {
      if (all.empty() || all[0].op != Op::Constant) throw unsupported("{} needs the entry's name in quotes", name);
      Node entry = host_.read_entry(all[0].value.text);
      if (name == "read_dict" || name == "dict_get_str") return checker_.call("as text", nodes(std::move(entry)));
      return host_.write_entry(entry, all.size() > 1 ? std::move(all[1]) : checker_.constant({}));
    });
  }
  if (name != "sequence" && name != "lookup" && name != "lookup_next" && name != "lookup_found" &&
      name != "lookup_admin")
    return std::nullopt;
  const std::string id = text_.expect_word();
  const bool has_more = text_.take(",");
  const std::string word = has_more && name != "lookup" ? text_.expect_word() : "integer";
  std::vector<Node> key = arguments();
  // Tables are loaded when they are first used.
  if (name == "lookup_admin") return checker_.constant(whole_value(Kind::Boolean, 1));
  std::string method(name == "lookup" ? "get" : name == "lookup_found" ? "found" : "next");
  if ((name == "sequence" || !is_tl()) && text_.take(".")) {
    method = text_.expect_word();
    if (text_.take("(")) key = arguments();
  }
  return at(start, [&] {
    return name == "sequence" ? host_.sequence(id, method, kind_named(word).value_or(Kind::Any))
                              : host_.lookup(id, method, std::move(key));
  });
}

size_t Parser::port_named(std::string_view name, bool is_output) const {
  if (const std::optional<int64_t> number = parse_integer(name)) return *number;
  const std::vector<const Metadata*>& records = is_output ? program_.ports.outputs : program_.ports.inputs;
  const auto found =
      std::ranges::find_if(records, [&](const Metadata* record) { return record != nullptr && record->name == name; });
  if (found == records.end()) throw invalid("no {} record is called {}", is_output ? "output" : "input", shown(name));
  return found - records.begin();
}

// $field, $port.field, $in.port.field, $out.port or @port. Without "in" or "out" it is an output if it is assigned.
Node Parser::record_reference() {
  const size_t start = text_.position();
  const bool says_output = !is_tl() && text_.sees("$out."), says_side = says_output || (!is_tl() && text_.sees("$in."));
  const bool starts_with_port = says_side || text_.sees("@");
  std::string_view rest = text_.rest().substr(says_side ? text_.rest().find('.') + 1 : 1);
  std::string_view port = part_at_start(rest), name;
  if (port.empty()) throw text_.expected("a field");
  rest.remove_prefix(port.size());
  if (rest.starts_with('.') && (starts_with_port || parse_integer(port) || sign_at_start(rest) == nullptr)) {
    name = rest.starts_with(".*") ? "*" : part_at_start(rest.substr(1));
    if (!name.empty() && trimmed(rest.substr(name.size() + 1, 20)).starts_with('(')) name = {};
    rest.remove_prefix(name.empty() ? 0 : name.size() + 1);
  }
  if (name.empty() && !starts_with_port) name = std::exchange(port, "0");
  text_.advance(text_.rest().size() - rest.size());
  const bool is_output = says_side ? says_output : sees_assignment();
  is_wildcard_ = name == "*";
  return at(start, [&] {
    Node record = checker_.port(is_output, port_named(port, is_output));
    if (name.empty() || name == "*") return checker_.whole_record(std::move(record));
    const std::optional<int64_t> index = parse_integer(name);
    return index ? checker_.field(std::move(record), *index) : checker_.member(std::move(record), name);
  });
}

}  // namespace samovar::clover::ctl
