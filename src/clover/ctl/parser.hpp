#pragma once

#include "clover/ctl/checker.hpp"
#include "clover/ctl/host.hpp"

namespace samovar::clover::ctl {

// Reads one source of either language into a program. It takes some things that only the other language allows.
class Parser {
 public:
  Parser(Program& program, Source& source, Checker& checker, Host& host)
      : program_(program), source_(source), text_(source.text), checker_(checker), host_(host) {}

  // Declares the functions, and appends the other statements to `top_level`.
  void script(std::vector<Node>& top_level);
  Node whole_expression();

 private:
  bool is_tl() const { return program_.environment.is_tl(); }
  // Returns what `work` gets from the checker, with this position on it and on its errors.
  template <class Work>
  auto at(size_t position, const Work& work) {
    checker_.source = &source_;
    checker_.position = position;
    return text_.at(position, work);
  }

  // In expressions.cpp.
  Node expression();
  Node assignment(Node target, size_t start);
  Node alternatives();
  Node conditional();
  Node binary(int weakest);
  Node unary();
  Node incremented(Node target, std::string_view sign, bool is_postfix);
  Node postfix();
  Node primary();
  Node named();
  std::optional<Node> host_call(std::string_view name);
  std::vector<Node> arguments(std::string_view end = ")");
  Node record_reference();
  size_t port_named(std::string_view name, bool is_output) const;
  bool sees_assignment() const;

  // In eval.cpp.
  Node evaluated(Node code, bool is_expression);

  // In literals.cpp.
  std::optional<Value> literal();
  std::optional<Value> date_literal();
  Value number_literal();
  std::string string_literal();

  // In statements.cpp.
  void import_file(std::vector<Node>& top_level);
  void declare_functions();
  Function heading(std::vector<std::string>& names);
  void function_body();
  bool sees_type();
  ScriptType type();
  Node declaration();
  Node simple_statement();
  Node statement();
  Node scoped_statement();
  Node statements_until_brace();
  Node condition_in_brackets();
  Node loop(std::string_view keyword);
  Node for_each();
  Node switch_statement();
  Node try_statement();
  Node jump(std::string_view keyword);
  Node block(std::vector<Node> statements = {}) {
    return checker_.make(Op::Block, {Kind::Void}, std::move(statements));
  }

  Program& program_;
  Source& source_;
  SourceText& text_;
  Checker& checker_;
  Host& host_;
  std::map<size_t, Function*> functions_;  // By where they start.
  size_t loops_ = 0, switches_ = 0;        // Around the statement that is being read.
  bool is_wildcard_ = false;               // The last operand ended in ".*".
};

}  // namespace samovar::clover::ctl
