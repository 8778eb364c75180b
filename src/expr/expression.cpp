#include "expr/expression.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_set>

#include "base/error.hpp"
#include "data/column_builder.hpp"
#include "data/value_text.hpp"

namespace samovar {
namespace {

using Kind = ExprNode::Kind;

Expr make(ExprNode node) {
  constexpr size_t deepest = 4000;
  node.may_fail = node.purity != Purity::Total;
  for (const Expr& argument : node.arguments) {
    node.may_fail |= argument->may_fail;
    node.depth = std::max(node.depth, argument->depth + 1);
  }
  if (node.depth > deepest) throw invalid("an expression is nested deeper than the limit of {}", deepest);
  return std::make_shared<const ExprNode>(std::move(node));
}

void mark(const ExprNode& node, ColumnSet& used, std::unordered_set<const ExprNode*>& seen) {
  if (!seen.insert(&node).second) return;
  if (node.kind == Kind::Column) used[node.column] = true;
  for (const Expr& argument : node.arguments) mark(*argument, used, seen);
}

void describe(const ExprNode& node, std::string& out) {
  constexpr size_t longest = 300;
  if (out.size() > longest) {
    out += "...";
  } else if (node.kind == Kind::ForField) {
    describe(*node.arguments.front(), out);
  } else if (node.kind == Kind::Constant) {
    const std::string text = plain_text(node.value, 0);
    out += node.type == Type::String && !node.value.is_null(0) ? shown(text) : text;
  } else if (node.kind == Kind::Column) {
    out += node.name;
  } else {
    out += node.name + "(";
    for (const Expr& argument : node.arguments) {
      if (&argument != node.arguments.data()) out += ", ";
      describe(*argument, out);
    }
    out += ")";
  }
}

}  // namespace

Expr column_at(const Schema& schema, ColumnIndex index) {
  return make({.kind = Kind::Column, .type = schema[index].storage(), .name = schema[index].name, .column = index});
}

Expr constant(Column value) { return make({.kind = Kind::Constant, .type = value.type(), .value = std::move(value)}); }
Expr constant_text_of(std::string_view text) { return constant(constant_text(text)); }
Expr null_of(Type type) { return constant(Column(type)); }

Expr call(std::string name, Type type, Purity purity, std::vector<Expr> arguments, Kernel kernel) {
  return make({.kind = Kind::Call,
               .type = type,
               .name = std::move(name),
               .arguments = std::move(arguments),
               .kernel = std::move(kernel),
               .purity = purity});
}

Expr choose(Expr condition, Expr if_true, Expr if_false) {
  const Type type = if_true->type;
  if (if_false->type != type) throw std::logic_error("the branches of a choice differ in type");
  return make({.kind = Kind::Choice,
               .type = type,
               .name = "if",
               .arguments = {std::move(condition), std::move(if_true), std::move(if_false)}});
}

Expr for_field(std::string field, Expr value) {
  if (!value->may_fail) return value;
  return make({.kind = Kind::ForField, .type = value->type, .name = std::move(field), .arguments = {value}});
}

void mark_columns(std::span<const Expr> expressions, ColumnSet& used) {
  std::unordered_set<const ExprNode*> seen;
  for (const Expr& expression : expressions) {
    if (expression) mark(*expression, used, seen);
  }
}

std::string describe(const Expr& expression) {
  std::string text;
  describe(*expression, text);
  return text;
}

}  // namespace samovar
