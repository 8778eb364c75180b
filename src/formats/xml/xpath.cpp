#include "formats/xml/xpath.hpp"

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "data/java_double.hpp"

namespace samovar::xml {
namespace {

using Kind = XPath::Kind;
using Test = XPathStep::Test;

void normalize(NodeSet& nodes) {
  if (!std::ranges::is_sorted(nodes)) std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
}

std::string number_text(double number) {
  if (!std::isfinite(number)) return java_double_string(number);
  return number == 0 ? "0" : Decimal::shortest(number).without_trailing_zeros().to_plain_string();
}

double text_number(std::string_view text) {
  const bool has_suffix = text.find_first_of("dDfF") != std::string_view::npos;
  return has_suffix ? NAN : parse_java_double(trimmed(text)).value_or(NAN);
}

bool compare_numbers(Kind kind, double left, double right) {
  switch (kind) {
    case Kind::Equal:
      return left == right;
    case Kind::NotEqual:
      return left != right;
    case Kind::Less:
      return left < right;
    case Kind::LessOrEqual:
      return left <= right;
    case Kind::Greater:
      return left > right;
    default:
      return left >= right;
  }
}

double calculate(Kind kind, double left, double right) {
  switch (kind) {
    case Kind::Add:
      return left + right;
    case Kind::Subtract:
      return left - right;
    case Kind::Multiply:
      return left * right;
    case Kind::Divide:
      return left / right;
    default:
      return std::fmod(left, right);
  }
}

}  // namespace

std::string XPathEvaluator::to_text(XPathValue value) const {
  if (auto* text = std::get_if<std::string>(&value)) return std::move(*text);
  if (const auto* number = std::get_if<double>(&value)) return number_text(*number);
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  const NodeSet& nodes = std::get<NodeSet>(value);
  std::string scratch;
  return nodes.empty() ? "" : std::string(tree_.string_value(nodes.front(), scratch));
}

double XPathEvaluator::to_number(const XPathValue& value) const {
  if (const auto* number = std::get_if<double>(&value)) return *number;
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? 1 : 0;
  return text_number(to_text(value));
}

bool XPathEvaluator::to_boolean(const XPathValue& value) {
  if (const auto* nodes = std::get_if<NodeSet>(&value)) return !nodes->empty();
  if (const auto* text = std::get_if<std::string>(&value)) return !text->empty();
  if (const auto* number = std::get_if<double>(&value)) return *number != 0 && !std::isnan(*number);
  return std::get<bool>(value);
}

bool XPathEvaluator::has_name(const XPathStep& step, NodeId node) const {
  const std::string_view name = tree_.name(node), wanted = step.name;
  if (step.name_space)
    return (step.test == Test::AnyName || local_part(name) == local_part(wanted)) &&
           tree_.namespace_uri(node) == *step.name_space;
  if (step.test == Test::AnyName ? name.starts_with(wanted) : name == wanted) {
    return !tree_.has_default_namespace(node) || assumes_default_namespace_ || step.test == Test::AnyName ||
           step.axis == Axis::Attribute || !prefix_part(name).empty();
  }
  if (!step.has_prefix || (step.test == Test::Name && local_part(name) != local_part(wanted))) return false;
  // Two prefixes may stand for one namespace.
  const NodeId declaration = tree_.declaration(node, prefix_part(wanted));
  return declaration != 0 && tree_.value(declaration) == tree_.namespace_uri(node);
}

bool XPathEvaluator::matches(const XPathStep& step, NodeId node) const {
  const NodeKind kind = tree_.kind(node);
  switch (step.test) {
    case Test::Node:
      return true;
    case Test::Text:
      return tree_.is_text(node);
    case Test::Comment:
      return kind == NodeKind::Comment;
    case Test::Instruction:
      return kind == NodeKind::Instruction && (step.name.empty() || step.name == tree_.name(node));
    default:
      if (step.axis == Axis::Namespace) return step.name.empty() || step.name == local_part(tree_.name(node));
      return kind == (step.axis == Axis::Attribute ? NodeKind::Attribute : NodeKind::Element) && has_name(step, node);
  }
}

// In the axis's own direction.
void XPathEvaluator::add_axis(const XPathStep& step, NodeId from, NodeSet& found) const {
  const size_t before = found.size();
  // A step such as preceding-sibling::a[1] need not go further.
  const bool is_counted = !step.predicates.empty() && step.predicates.front().kind == Kind::Number;
  const auto wants_more = [&] {
    return !is_counted || static_cast<double>(found.size() - before) < step.predicates.front().number;
  };
  const auto add = [&](NodeId node) {
    if (matches(step, node)) found.push_back(node);
  };
  const auto add_siblings = [&](NodeId node, NodeId end) {
    for (; node < end && wants_more(); node = tree_.end(node)) add(node);
  };
  const auto add_range = [&](NodeId node, NodeId end) {
    for (; node < end && wants_more(); ++node) {
      if (!tree_.is_attribute(node)) add(node);
    }
  };
  const NodeId parent = tree_.parent(from);
  const bool has_siblings = from != 0 && !tree_.is_attribute(from);
  if (step.axis == Axis::Self || step.axis == Axis::DescendantOrSelf || step.axis == Axis::AncestorOrSelf) add(from);
  switch (step.axis) {
    case Axis::Self:
      return;
    case Axis::Child:
      return add_siblings(tree_.first_child(from), tree_.end(from));
    case Axis::Descendant:
    case Axis::DescendantOrSelf:
      return add_range(from + 1, tree_.end(from));
    case Axis::Following:
      return add_range(tree_.end(from), tree_.size());
    case Axis::FollowingSibling:
      return add_siblings(tree_.end(from), has_siblings ? tree_.end(parent) : 0);
    case Axis::Attribute:
      for (NodeId node = from + 1; node < tree_.first_child(from); ++node) {
        if (tree_.kind(node) == NodeKind::Attribute) add(node);
      }
      return;
    case Axis::Namespace:
      for (NodeId owner = from; owner != 0; owner = tree_.parent(owner)) {
        for (NodeId node = owner + 1; node < tree_.first_child(owner); ++node) {
          if (tree_.kind(node) == NodeKind::Namespace) add(node);
        }
      }
      return;
    case Axis::Parent:
      if (from != 0) add(parent);
      return;
    case Axis::Ancestor:
    case Axis::AncestorOrSelf:
      for (NodeId node = from; node != 0;) add(node = tree_.parent(node));
      return;
    case Axis::PrecedingSibling:
      for (NodeId node = from; has_siblings && node > tree_.first_child(parent) && wants_more(); add(node)) {
        for (--node; tree_.parent(node) != parent;) node = tree_.parent(node);
      }
      return;
    case Axis::Preceding:
      for (NodeId node = from; node-- > 1 && wants_more();) {
        if (tree_.end(node) <= from && !tree_.is_attribute(node)) add(node);
      }
  }
}

void XPathEvaluator::keep_matching(const std::vector<XPath>& predicates, NodeSet& nodes, size_t first) const {
  for (const XPath& predicate : predicates) {
    const size_t size = nodes.size() - first;
    size_t kept = first;
    for (size_t position = 1; position <= size; ++position) {
      const NodeId node = nodes[first + position - 1];
      const XPathValue result = value(predicate, {node, position, size});
      const auto* number = std::get_if<double>(&result);
      if (number != nullptr ? *number == static_cast<double>(position) : to_boolean(result)) nodes[kept++] = node;
    }
    nodes.resize(kept);
  }
}

NodeSet XPathEvaluator::follow(const XPath& path, Context context) const {
  NodeSet current =
      path.operands.empty() ? NodeSet{path.is_absolute ? 0 : context.node} : nodes(path.operands[0], context);
  keep_matching(path.predicates, current, 0);
  NodeSet next;
  for (const XPathStep& step : path.steps) {
    next.clear();
    for (const NodeId node : current) {
      const size_t first = next.size();
      add_axis(step, node, next);
      keep_matching(step.predicates, next, first);
      if (next.size() > 2 * size_t{tree_.size()}) normalize(next);
    }
    normalize(next);
    std::swap(current, next);
  }
  return current;
}

bool XPathEvaluator::compare(Kind kind, const XPathValue& left, const XPathValue& right) const {
  const auto has = [&]<class T>(T*) { return std::holds_alternative<T>(left) || std::holds_alternative<T>(right); };
  const bool has_boolean = has(static_cast<bool*>(nullptr)), is_equality = kind <= Kind::NotEqual;
  if (has_boolean && (is_equality || has(static_cast<NodeSet*>(nullptr)))) {
    return compare_numbers(kind, to_boolean(left) ? 1 : 0, to_boolean(right) ? 1 : 0);
  }
  std::string scratch;
  const auto text_of = [&](NodeId node) { return XPathValue(std::string(tree_.string_value(node, scratch))); };
  if (const auto* nodes = std::get_if<NodeSet>(&left)) {
    return std::ranges::any_of(*nodes, [&](NodeId node) { return compare(kind, text_of(node), right); });
  }
  if (const auto* nodes = std::get_if<NodeSet>(&right)) {
    return std::ranges::any_of(*nodes, [&](NodeId node) { return compare(kind, left, text_of(node)); });
  }
  if (is_equality && !has(static_cast<double*>(nullptr))) return (left == right) == (kind == Kind::Equal);
  return compare_numbers(kind, to_number(left), to_number(right));
}

XPathValue XPathEvaluator::value(const XPath& path, Context context) const {
  const auto operand = [&](size_t index) { return value(path.operands[index], context); };
  switch (path.kind) {
    case Kind::Text:
      return path.text;
    case Kind::Number:
      return path.number;
    case Kind::Variable:
      return variables[static_cast<size_t>(path.number)];
    case Kind::Path:
      return follow(path, context);
    case Kind::Negate:
      return -to_number(operand(0));
    case Kind::Or:
      return to_boolean(operand(0)) || to_boolean(operand(1));
    case Kind::And:
      return to_boolean(operand(0)) && to_boolean(operand(1));
    case Kind::Call: {
      std::vector<XPathValue> arguments;
      arguments.reserve(path.operands.size());
      for (const XPath& argument : path.operands) arguments.push_back(value(argument, context));
      return path.function->call(*this, context, arguments);
    }
    case Kind::Union: {
      NodeSet both = nodes(path.operands[0], context);
      std::ranges::copy(nodes(path.operands[1], context), std::back_inserter(both));
      normalize(both);
      return both;
    }
    default:
      if (path.kind < Kind::Add) return compare(path.kind, operand(0), operand(1));
      return calculate(path.kind, to_number(operand(0)), to_number(operand(1)));
  }
}

NodeSet XPathEvaluator::nodes(const XPath& path, Context context) const {
  XPathValue result = value(path, context);
  return std::move(nodes_in(result));
}

// 0 if there is none.
NodeId XPathEvaluator::first_plain(std::span<const XPathStep> steps, NodeId from) const {
  const XPathStep& step = steps.front();
  const bool is_attribute = step.axis == Axis::Attribute;
  const NodeId end = is_attribute ? tree_.first_child(from) : tree_.end(from);
  for (NodeId node = is_attribute ? from + 1 : tree_.first_child(from); node < end; node = tree_.end(node)) {
    if (tree_.kind(node) != (is_attribute ? NodeKind::Attribute : NodeKind::Element) || !has_name(step, node)) continue;
    if (const NodeId found = steps.size() == 1 ? node : first_plain(steps.subspan(1), node)) return found;
  }
  return 0;
}

std::optional<NodeId> XPathEvaluator::first(const XPath& path, NodeId context) const {
  if (path.kind == Kind::Path && path.operands.empty()) {
    std::span steps = path.steps;
    NodeId node = path.is_absolute ? 0 : context;
    const auto goes_up = [](const XPathStep& step) {
      return step.axis == Axis::Parent && step.test == Test::Node && step.predicates.empty();
    };
    for (; !steps.empty() && node != 0 && goes_up(steps.front()); steps = steps.subspan(1)) node = tree_.parent(node);
    if (steps.empty()) return node;
    if (std::ranges::all_of(steps, &XPathStep::is_plain)) {
      node = first_plain(steps, node);
      return node == 0 ? std::nullopt : std::optional(node);
    }
  }
  const NodeSet all = nodes(path, {context});
  return all.empty() ? std::nullopt : std::optional(all.front());
}

std::string_view XPathEvaluator::text(const XPath& path, NodeId context, std::string& scratch) const {
  if (path.kind != Kind::Path) return scratch = to_text(value(path, {context}));
  const std::optional<NodeId> node = first(path, context);
  return node ? tree_.string_value(*node, scratch) : "";
}

NodeSet& nodes_in(XPathValue& value) {
  if (auto* nodes = std::get_if<NodeSet>(&value)) return *nodes;
  throw invalid("an XPath gives a value where nodes are needed");
}

}  // namespace samovar::xml
