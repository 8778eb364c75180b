#include "clover/ctl/checker.hpp"

#include <algorithm>

#include "clover/ctl/records.hpp"

namespace samovar::clover::ctl {

Node Checker::declare(const std::string& name, const ScriptType& type) {
  if (scopes_.back().contains(name)) throw invalid("the variable {} is declared twice", shown(name));
  Node variable = make(Op::Variable, type);
  variable.is_global = scopes_.size() == 1;
  variable.slot = variable.is_global ? program_.varies.size() : function_->slots++;
  if (variable.is_global) program_.varies.push_back(false);
  return scopes_.back().emplace(name, std::move(variable)).first->second;
}

Node Checker::hidden_variable(const ScriptType& type) {
  Node variable = make(Op::Variable, type);
  variable.slot = function_->slots++;
  return variable;
}

const Node* Checker::find_variable(std::string_view name) const {
  for (size_t level = scopes_.size(); level-- > 0;) {
    if (const auto found = scopes_[level].find(name); found != scopes_[level].end()) return &found->second;
  }
  return nullptr;
}

std::vector<std::string> Checker::variable_names() const {
  std::vector<std::string> names;
  for (const auto& scope : scopes_) {
    for (const auto& [name, variable] : scope) names.push_back(name);
  }
  return names;
}

Node Checker::make(Op op, ScriptType type, std::vector<Node> parts) {
  constexpr size_t deepest = 1000;
  Node node{.op = op, .type = std::move(type), .parts = std::move(parts), .source = source, .position = position};
  node.changes_variables = op == Op::Assign || op == Op::Invoke;
  for (const Node& part : node.parts) {
    node.changes_variables |= part.changes_variables;
    node.depth = std::max(node.depth, part.depth + 1);
  }
  if (node.depth > deepest) throw invalid("it is nested deeper than the limit of {}", deepest);
  if (op >= Op::Item && op <= Op::Assign) node.slot = function_->slots++;
  return node;
}

Node Checker::constant(Value value) {
  Node node = make(Op::Constant, {value.kind});
  node.value = std::move(value);
  return node;
}

Node Checker::port(bool is_output, size_t number) {
  const std::vector<const Metadata*>& records = is_output ? program_.ports.outputs : program_.ports.inputs;
  if (number >= records.size() || records[number] == nullptr)
    throw invalid("there is no record on the {} port {}", is_output ? "output" : "input", number);
  Node record = make(Op::Variable, {.kind = Kind::Record, .metadata = records[number]});
  record.is_global = true;
  record.slot = is_output ? program_.output_slot(number) : number;
  return record;
}

Node Checker::whole_record(Node record) {
  if (program_.is_port(record) && record.slot < program_.fields_read.size()) {
    program_.fields_read[record.slot].assign(record.type.metadata->fields.size(), true);
  }
  return record;
}

Node Checker::field(Node record, size_t index) {
  const Metadata& metadata = *record.type.metadata;
  if (index >= metadata.fields.size())
    throw invalid("the record {} has no field at position {}", shown(metadata.name), index);
  if (program_.is_port(record) && record.slot < program_.fields_read.size())
    program_.fields_read[record.slot][index] = true;
  Node node = make(Op::Field, type_of_field(metadata.fields[index]), nodes(std::move(record)));
  node.slot = index;
  return node;
}

Node Checker::member(Node record, std::string_view name) {
  if (record.type.kind == Kind::Any) return item(std::move(record), constant(text_value(name)));
  if (record.type.metadata == nullptr) throw invalid("a {} has no field {}", record.type.name(), shown(name));
  const size_t index = record.type.metadata->require(name);
  return field(std::move(record), index);
}

Node Checker::item(Node container, std::optional<Node> key) {
  const ScriptType type = container.type;
  const bool has_items = type.kind == Kind::List || type.kind == Kind::Map || type.kind == Kind::Any;
  if (!has_items && !(is_tl() && (type.kind == Kind::Record || type.kind == Kind::Bytes)))
    throw invalid("a {} has no items", type.name());
  if (type.metadata != nullptr && key && key->op == Op::Constant)
    return field(std::move(container), field_position(*type.metadata, key->value));
  std::vector<Node> parts = nodes(std::move(container));
  if (key)
    parts.push_back(converted(*std::move(key), type.kind == Kind::List ? ScriptType{Kind::Integer} : type.key()));
  return make(Op::Item, type.item(), std::move(parts));
}

std::optional<int> Checker::distance(const ScriptType& from, const ScriptType& to) const {
  if (from.kind == Kind::Void) return std::nullopt;
  if (to.kind == Kind::Any) return from.kind == Kind::Any ? 0 : 4;
  if (from.kind == Kind::Null || from.kind == Kind::Any) return from.kind == Kind::Null ? 1 : 5;
  if (is_numeric(from.kind) && is_numeric(to.kind)) {
    if (from.kind <= to.kind) return static_cast<int>(to.kind) - static_cast<int>(from.kind);
    return is_tl() ? std::optional(3) : std::nullopt;
  }
  if (from.kind != to.kind) return std::nullopt;
  for (size_t i = 0; i < std::min(from.parts.size(), to.parts.size()); ++i) {
    const Kind kind = from.parts[i].kind;
    if (kind != Kind::Any && to.parts[i].kind != Kind::Any && distance(from.parts[i], to.parts[i]) != 0)
      return std::nullopt;
  }
  if (from.metadata == nullptr || to.metadata == nullptr) return 0;
  const auto are_alike = [](const FieldMetadata& a, const FieldMetadata& b) {
    return a.type == b.type && a.container == b.container;
  };
  return std::ranges::equal(from.metadata->fields, to.metadata->fields, are_alike) ? std::optional(0) : std::nullopt;
}

Node Checker::converted(Node value, const ScriptType& to) {
  const Kind from = value.type.kind;
  // A list such as [1, 2] may be given for a long[].
  if (value.op == Op::Call && value.builtin->name() == "as literal list" && to.kind == Kind::List &&
      !to.parts.empty()) {
    for (Node& part : value.parts) part = converted(std::move(part), to.item());
    value.type = to;
  }
  if (!distance(value.type, to)) throw invalid("a {} is needed, not a {}", to.name(), value.type.name());
  if (from == to.kind || to.kind == Kind::Any) return value;
  if (from != Kind::Null) value = call_builtin(fmt::format("as {}", kind_name(to.kind)), nodes(std::move(value)));
  value.type = to;
  return value;
}

// TL lets each branch keep its own kind.
ScriptType Checker::common_type(const ScriptType& a, const ScriptType& b) const {
  if (a.kind == Kind::Null || b.kind == Kind::Null) return a.kind == Kind::Null ? b : a;
  if (is_tl() || a.kind == Kind::Any || b.kind == Kind::Any) return a.kind == b.kind ? a : ScriptType();
  if (!distance(a, b) && !distance(b, a)) throw invalid("a {} and a {} have no type in common", a.name(), b.name());
  return distance(b, a) ? a : b;
}

Node Checker::choose(Node test, Node if_true, Node if_false) {
  const ScriptType type = common_type(if_true.type, if_false.type);
  return make(
      Op::Choose, type,
      nodes(condition(std::move(test)), converted(std::move(if_true), type), converted(std::move(if_false), type)));
}

Node Checker::otherwise(Node value, Node fallback) {
  const ScriptType type = common_type(value.type, fallback.type);
  return make(Op::Otherwise, type, nodes(converted(std::move(value), type), converted(std::move(fallback), type)));
}

Node Checker::list(std::vector<Node> items) {
  ScriptType type{Kind::Null};
  for (const Node& one : items) type = common_type(type, one.type);
  if (is_tl() || type.kind == Kind::Null) type = {};
  return converted(call_builtin("as literal list", std::move(items)), {Kind::List, {type}});
}

Node Checker::binary(std::string_view sign, Node left, Node right) {
  const auto truth = [&](bool value) { return constant(whole_value(Kind::Boolean, value ? 1 : 0)); };
  if (sign == "&&") return choose(std::move(left), condition(std::move(right)), truth(false));
  if (sign == "||") return choose(std::move(left), truth(true), condition(std::move(right)));
  const bool compares = sign == "==" || sign == "!=" || sign.front() == '<' || sign.front() == '>';
  if (compares && !is_tl()) {
    const ScriptType type = common_type(left.type, right.type);
    return call_builtin(sign, nodes(converted(std::move(left), type), converted(std::move(right), type)));
  }
  if (compares && left.type.kind != Kind::String && left.type.kind != Kind::Null && !distance(right.type, left.type)) {
    throw invalid("a {} cannot be compared with a {}", left.type.name(), right.type.name());
  }
  return call(sign, nodes(std::move(left), std::move(right)));
}

// A variable of TL turns what it is given into its own kind.
Node Checker::to_variable(Node value, const ScriptType& type) {
  const Kind from = value.type.kind;
  if (!is_tl() || from == Kind::Null) return converted(std::move(value), type);
  if (type.kind == Kind::String && from != Kind::String) return call_builtin("as text", nodes(std::move(value)));
  if ((type.kind == Kind::Date && from == Kind::Long) || (type.kind == Kind::Bytes && from == Kind::String))
    value.type = {};
  value = converted(std::move(value), type);
  if (type.kind != Kind::Decimal) return value;
  return call_builtin("as scaled", nodes(std::move(value), constant(whole_value(Kind::Integer, type.scale))));
}

Node Checker::store(Node target, Node value) {
  if (target.op == Op::Variable) {
    value = to_variable(std::move(value), target.type);
  } else {
    value = converted(std::move(value), is_tl() ? ScriptType() : target.type);
  }
  const ScriptType type = target.type;
  return make(Op::Assign, type, nodes(std::move(target), std::move(value)));
}

Node Checker::initialise(const Node& variable, std::optional<Node> value) {
  const ScriptType& type = variable.type;
  if (value) return store(variable, *std::move(value));
  Value zero = type.metadata != nullptr ? blank_record(*type.metadata, program_.environment) : zero_of(type.kind);
  if (is_tl() && type.kind == Kind::Bytes) zero.kind = Kind::Bytes;
  return store(variable, constant(std::move(zero)));
}

void Checker::require_writable(const Node& target) {
  const Node* root = &target;
  while (root->op == Op::Field || root->op == Op::Item) root = root->parts.data();
  if (root->op != Op::Variable)
    throw root->data
        ? unsupported("changing a part of a dictionary entry or of a lookup table's record is not supported")
        : invalid("only a variable, a field or an item can be assigned");
  if (root->is_global && root->slot < program_.ports.inputs.size()) throw invalid("an input record cannot be changed");
  const bool is_start =
      function_ == &program_.top_level || function_->name == "init" || function_->name == "preExecute";
  if (root->is_global && !is_start) program_.varies[root->slot] = true;
}

Node Checker::assign(Node target, Node value) {
  require_writable(target);
  if (program_.is_port(target)) return copy_fields(std::move(target), std::move(value));
  const Kind kind = target.type.kind;
  if (is_tl() && target.op == Op::Variable && (kind == Kind::List || kind == Kind::Map)) {
    return call_builtin("as whole collection", nodes(std::move(target), std::move(value)));
  }
  return store(std::move(target), std::move(value));
}

Node Checker::copy_fields(Node target, Node from) {
  require_writable(target);
  if (!program_.is_port(target) || !program_.is_port(from))
    return call_builtin("copyByName", nodes(std::move(target), whole_record(std::move(from))));
  std::vector<Node> assignments;
  for (const auto& [source, place] : fields_in_common(*from.type.metadata, *target.type.metadata)) {
    assignments.push_back(make(Op::Assign, {Kind::Void}, nodes(field(target, place), field(from, source))));
  }
  return make(Op::Block, {Kind::Void}, std::move(assignments));
}

}  // namespace samovar::clover::ctl
