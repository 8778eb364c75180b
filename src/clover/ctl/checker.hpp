#pragma once

#include "clover/ctl/program.hpp"

namespace samovar::clover::ctl {

template <class... Nodes>
std::vector<Node> nodes(Nodes... each) {
  std::vector<Node> all;
  (all.push_back(std::move(each)), ...);
  return all;
}

// Makes the nodes of a program. It checks their types, adds the conversions, and throws Error without a position.
class Checker {
 public:
  explicit Checker(Program& program) : program_(program), function_(&program.top_level), scopes_(1) {}

  // New nodes are in this function, and get this position.
  void enter(Function& function) { function_ = &function; }
  Function& function() const { return *function_; }
  const Source* source = nullptr;
  size_t position = 0;

  void open_scope() { scopes_.emplace_back(); }
  void close_scope() { scopes_.pop_back(); }
  Node declare(const std::string& name, const ScriptType& type);
  // One that the source cannot name.
  Node hidden_variable(const ScriptType& type);
  const Node* find_variable(std::string_view name) const;
  std::vector<std::string> variable_names() const;

  Node make(Op op, ScriptType type = {Kind::Void}, std::vector<Node> parts = {});
  Node constant(Value value);
  Node port(bool is_output, size_t number);
  // Notes that the script may read any field, if the node is an input record.
  Node whole_record(Node record);
  Node field(Node record, size_t index);
  Node member(Node record, std::string_view name);
  Node item(Node container, std::optional<Node> key);

  Node converted(Node value, const ScriptType& to);
  Node condition(Node value) { return converted(std::move(value), {Kind::Boolean}); }
  Node choose(Node test, Node if_true, Node if_false);
  Node otherwise(Node value, Node fallback);
  Node list(std::vector<Node> items);
  Node binary(std::string_view sign, Node left, Node right);
  // Of the script's own function, or else of a builtin.
  Node call(std::string_view name, std::vector<Node> arguments);
  // Of a builtin that is in no table, and takes nulls.
  Node call_with(const Builtin& builtin, std::shared_ptr<void> data, ScriptType type, std::vector<Node> arguments);
  // The first value of a variable. Without one, its type's zero.
  Node initialise(const Node& variable, std::optional<Node> value);
  Node assign(Node target, Node value);
  // `target.* = from.*`
  Node copy_fields(Node target, Node from);

 private:
  bool is_tl() const { return program_.environment.is_tl(); }
  // How far a value is from a type, or nothing if it does not fit.
  std::optional<int> distance(const ScriptType& from, const ScriptType& to) const;
  ScriptType common_type(const ScriptType& a, const ScriptType& b) const;
  std::optional<Node> invoke(std::string_view name, std::vector<Node>& arguments);
  std::optional<Node> special_call(std::string_view name, std::vector<Node>& arguments);
  Node call_builtin(std::string_view name, std::vector<Node> arguments);
  Node store(Node target, Node value);
  Node to_variable(Node value, const ScriptType& type);
  void require_writable(const Node& target);

  Program& program_;
  Function* function_;
  std::vector<std::map<std::string, Node, std::less<>>> scopes_;
};

}  // namespace samovar::clover::ctl
