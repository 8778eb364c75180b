#include <algorithm>

#include "base/strings.hpp"
#include "clover/ctl/parser.hpp"
#include "clover/script_source.hpp"

namespace samovar::clover::ctl {
namespace {

// Errors in a file name it.
void parse_source(Program& program, std::string name, std::string text, Checker& checker, Host& host,
                  std::vector<Node>& top_level) {
  const std::string place = name.empty() ? "" : shown(name) + ", ";
  try {
    Parser(program, program.sources.emplace_back(std::move(name), std::move(text)), checker, host).script(top_level);
  } catch (Error& error) {
    error.message.insert(0, place);
    throw;
  }
}

}  // namespace

void Parser::script(std::vector<Node>& top_level) {
  while (text_.take_word("import")) import_file(top_level);
  declare_functions();
  while (!text_.at_end()) {
    if (text_.word() == "function") {
      function_body();
    } else {
      top_level.push_back(statement());
    }
  }
}

void Parser::import_file(std::vector<Node>& top_level) {
  const size_t start = text_.position();
  if (!text_.sees("\"") && !text_.sees("'")) throw text_.expected("a file's name in quotes");
  const std::string url = string_literal();
  text_.expect(";");
  text_.at(start, [&] {
    const std::string path = host_.node().path({url});
    if (std::ranges::count(program_.sources, path, &Source::name) > 0) return;
    parse_source(program_, path, read_script_file(host_.node(), path, ""), checker_, host_, top_level);
  });
}

// A function may be called before its place in the source.
void Parser::declare_functions() {
  const size_t first = text_.position();
  while (!text_.at_end()) {
    const size_t start = text_.position();
    if (text_.word() == "function") {
      std::vector<std::string> names;
      Function function = heading(names);
      const auto is_same = [&](const Function& other) {
        return other.name == function.name &&
               std::ranges::equal(other.parameters, function.parameters, {}, &ScriptType::name, &ScriptType::name);
      };
      if (std::ranges::any_of(program_.functions, is_same))
        throw text_.located(invalid("the function {} is declared twice", function.name), start);
      functions_[start] = &program_.functions.emplace_back(std::move(function));
    } else if (text_.sees("\"") || text_.sees("'")) {
      string_literal();
    } else {
      const size_t prefix = text_.sees("$") || text_.sees(".") ? 1 : 0;
      text_.advance(std::max<size_t>(prefix + SourceText::word_at_start(text_.rest().substr(prefix)).size(), 1));
    }
  }
  text_.go_to(first);
}

Function Parser::heading(std::vector<std::string>& names) {
  Function function;
  text_.take_word("function");
  if (!is_tl()) function.result = type();
  function.name = text_.expect_word();
  text_.expect("(");
  while (!text_.take(")")) {
    if (!names.empty()) text_.expect(",");
    function.parameters.push_back(is_tl() ? ScriptType() : type());
    names.push_back(text_.expect_word());
  }
  return function;
}

void Parser::function_body() {
  const size_t start = text_.position();
  Function& function = *functions_.at(start);
  std::vector<std::string> names;
  heading(names);
  checker_.enter(function);
  checker_.open_scope();
  for (size_t i = 0; i < names.size(); ++i)
    at(start, [&] { return checker_.declare(names[i], function.parameters[i]); });
  text_.expect("{");
  function.body = statements_until_brace();
  checker_.close_scope();
  checker_.enter(program_.top_level);
}

// A declaration starts with a type's word, or with the name of a record and then another name or "[]".
bool Parser::sees_type() {
  const std::string_view word = text_.word();
  if (word.empty() || checker_.find_variable(word) != nullptr) return false;
  const size_t start = text_.position();
  text_.advance(word.size());
  const bool is_record = !is_tl() && word != "not" && (!text_.word().empty() || (text_.take("[") && text_.sees("]")));
  text_.go_to(start);
  return is_record || kind_named(word);
}

ScriptType Parser::type() {
  const SourceText::Nesting nesting(text_);
  const size_t start = text_.position();
  std::string name = text_.expect_word();
  ScriptType result{.kind = kind_named(name).value_or(Kind::Record), .scale = 2};
  if (result.kind == Kind::Map && text_.take("[")) {
    ScriptType key = type();
    text_.expect(",");
    result.parts = {type(), std::move(key)};
    text_.expect("]");
  } else if (name == "record" && text_.take("(")) {
    const bool is_port = text_.take("@");
    name = text_.number().empty() ? text_.expect_word() : text_.advance(text_.number().size());
    if (is_port)
      result.metadata = at(start, [&] { return checker_.port(false, port_named(name, false)); }).type.metadata;
    text_.expect(")");
  }
  if (result.kind == Kind::Record && result.metadata == nullptr)
    result.metadata = at(start, [&] { return host_.find_metadata(name); });
  if (result.kind == Kind::Record && result.metadata == nullptr)
    throw text_.located(invalid("there is no type or record {}", shown(name)), start);
  if (!text_.take("[")) return result;
  text_.expect("]");
  return {Kind::List, {result}};
}

// TL may give sizes, as in decimal(10, 3) and list(5).
Node Parser::declaration() {
  ScriptType declared = type();
  std::vector<Node> sizes = is_tl() && text_.take("(") ? arguments() : std::vector<Node>();
  const size_t start = text_.position();
  const std::string name = text_.expect_word();
  std::optional<Node> value = text_.take("=") ? std::optional(expression()) : std::nullopt;
  return at(start, [&] {
    if (declared.kind == Kind::Void) throw invalid("a variable cannot be void");
    if (!sizes.empty()) declared.scale = sizes.size() > 1 ? static_cast<int>(sizes[1].value.whole) : 0;
    if (!sizes.empty() && declared.kind == Kind::List && !value) {
      Value nulls;
      nulls.start_collection(Kind::List).resize(sizes[0].value.whole);
      value = checker_.constant(std::move(nulls));
    }
    const Node variable = checker_.declare(name, declared);
    const bool starts_empty = is_tl() && (declared.kind == Kind::List || declared.kind == Kind::Map) && value;
    if (starts_empty)
      return block(nodes(checker_.initialise(variable, std::nullopt), checker_.assign(variable, *std::move(value))));
    return checker_.initialise(variable, std::move(value));
  });
}

Node Parser::simple_statement() { return sees_type() ? declaration() : expression(); }

Node Parser::statements_until_brace() {
  std::vector<Node> all;
  while (!text_.take("}")) {
    if (text_.at_end()) throw text_.expected("\"}\"");
    if (Node next = statement(); next.op != Op::Block || !next.parts.empty()) all.push_back(std::move(next));
  }
  return block(std::move(all));
}

Node Parser::scoped_statement() {
  checker_.open_scope();
  Node node = text_.take("{") ? statements_until_brace() : statement();
  checker_.close_scope();
  return node;
}

Node Parser::condition_in_brackets() {
  text_.expect("(");
  const size_t start = text_.position();
  Node test = expression();
  text_.expect(")");
  return at(start, [&] { return checker_.condition(std::move(test)); });
}

Node Parser::statement() {
  const SourceText::Nesting nesting(text_);
  if (text_.take(";")) return block();
  if (text_.sees("{")) return scoped_statement();
  if (text_.take_word("if")) {
    std::vector<Node> parts = nodes(condition_in_brackets());
    parts.push_back(scoped_statement());
    parts.push_back(text_.take_word("else") ? scoped_statement() : block());
    return checker_.make(Op::If, {Kind::Void}, std::move(parts));
  }
  for (const std::string_view keyword : {"while", "do", "for", "foreach"}) {
    if (!text_.take_word(keyword)) continue;
    checker_.open_scope();
    ++loops_;
    Node node = keyword == "foreach" ? for_each() : loop(keyword);
    --loops_;
    checker_.close_scope();
    return node;
  }
  if (text_.take_word("switch")) return switch_statement();
  if (text_.take_word("try")) return try_statement();
  for (const std::string_view keyword : {"break", "continue", "return"}) {
    if (text_.word() == keyword) return jump(keyword);
  }
  Node node = simple_statement();
  text_.expect(";");
  return node;
}

Node Parser::loop(std::string_view keyword) {
  Node first = block(), test = checker_.constant(whole_value(Kind::Boolean, 1)), update = block();
  if (keyword == "while") test = condition_in_brackets();
  if (keyword == "for") {
    text_.expect("(");
    if (!text_.sees(";")) first = simple_statement();
    text_.expect(";");
    const size_t start = text_.position();
    if (!text_.sees(";")) test = expression();
    test = at(start, [&] { return checker_.condition(std::move(test)); });
    text_.expect(";");
    if (!text_.sees(")")) update = expression();
    text_.expect(")");
  }
  Node body = scoped_statement();
  if (keyword == "do") {
    if (!text_.take_word("while")) throw text_.expected("while");
    test = condition_in_brackets();
    text_.take(";");
  }
  Node node = checker_.make(Op::Loop, {Kind::Void}, nodes(std::move(test), std::move(body), std::move(update)));
  node.is_postfix = keyword == "do";
  return block(nodes(std::move(first), std::move(node)));
}

// Over a record, CTL2 takes only the fields of the variable's kind.
Node Parser::for_each() {
  text_.expect("(");
  const size_t start = text_.position();
  const Node variable = sees_type() ? declaration().parts.at(0) : postfix();
  text_.expect(":");
  Node all = expression();
  text_.expect(")");
  const bool picks_fields = all.type.kind == Kind::Record && !is_tl();
  Node item = checker_.hidden_variable(picks_fields ? variable.type : all.type.item());
  Node take = at(start, [&] {
    if (!is_collection(all.type.kind) && all.type.kind != Kind::Any)
      throw invalid("a {} has no items", all.type.name());
    return checker_.assign(variable, item);
  });
  Node body = block(nodes(std::move(take), scoped_statement()));
  return checker_.make(Op::ForEach, picks_fields ? variable.type : ScriptType(),
                       nodes(std::move(item), std::move(all), std::move(body)));
}

// A case of TL does not fall into the next.
Node Parser::switch_statement() {
  text_.expect("(");
  Node value = expression();
  text_.expect(")");
  text_.expect("{");
  const Node subject = checker_.hidden_variable(value.type);
  std::vector<Node> parts = nodes(checker_.make(Op::Assign, subject.type, nodes(subject, std::move(value))));
  checker_.open_scope();
  ++switches_;
  while (!text_.take("}")) {
    const size_t start = text_.position();
    const bool is_case = text_.take_word("case");
    if (!is_case && !text_.take_word("default")) {
      if (parts.size() == 1 || text_.at_end()) throw text_.expected("a case");
      parts.push_back(statement());
      continue;
    }
    std::vector<Node> test = is_case ? nodes(conditional()) : std::vector<Node>();
    if (is_case) test[0] = at(start, [&] { return checker_.binary("==", subject, std::move(test[0])); });
    text_.expect(":");
    if (is_tl()) parts.push_back(checker_.make(Op::Break));
    parts.push_back(checker_.make(Op::Case, {Kind::Void}, std::move(test)));
  }
  --switches_;
  checker_.close_scope();
  return checker_.make(Op::Switch, {Kind::Void}, std::move(parts));
}

Node Parser::try_statement() {
  std::vector<Node> parts = nodes(scoped_statement());
  if (!text_.take_word("catch")) throw text_.expected("catch");
  text_.expect("(");
  const size_t start = text_.position();
  std::vector<Node> variable = arguments();
  if (!variable.empty() && (variable[0].op != Op::Variable || variable[0].type.kind != Kind::String))
    throw text_.located(invalid("catch needs a string variable"), start);
  parts.push_back(scoped_statement());
  if (!variable.empty()) parts.push_back(std::move(variable[0]));
  return checker_.make(Op::Try, {Kind::Void}, std::move(parts));
}

Node Parser::jump(std::string_view keyword) {
  const size_t start = text_.position();
  text_.advance(keyword.size());
  const bool has_value = keyword == "return" && !text_.sees(";") && !text_.sees("}");
  Node value = has_value ? expression() : checker_.constant({});
  text_.take(";");
  return at(start, [&] {
    if (keyword != "return") {
      if (loops_ + (keyword == "break" ? switches_ : 0) == 0) throw invalid("{} is outside a loop", keyword);
      return checker_.make(keyword == "break" ? Op::Break : Op::Continue);
    }
    const ScriptType& wanted = checker_.function().result;
    if (!is_tl() && has_value == (wanted.kind == Kind::Void)) throw invalid("the function returns a {}", wanted.name());
    return checker_.make(Op::Return, {Kind::Void},
                         nodes(has_value ? checker_.converted(std::move(value), wanted) : std::move(value)));
  });
}

void compile_script(Program& program, std::string name, std::string text, NodeContext* node) {
  Checker checker(program);
  Host host(checker, node);
  parse_source(program, std::move(name), std::move(text), checker, host, program.top_level.body.parts);
}

void compile_expression(Program& program, std::string text, NodeContext* node,
                        std::span<const std::pair<std::string, ScriptType>> variables) {
  Checker checker(program);
  for (const auto& [name, type] : variables) checker.declare(name, type);
  Host host(checker, node);
  Function& function = program.functions.emplace_back(Function{.name = "expression"});
  checker.enter(function);
  Node value = checker.converted(
      Parser(program, program.sources.emplace_back("", std::move(text)), checker, host).whole_expression(), {});
  function.result = value.type;
  function.body = checker.make(Op::Return, {Kind::Void}, nodes(std::move(value)));
}

}  // namespace samovar::clover::ctl
