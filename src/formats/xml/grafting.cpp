#include "formats/xml/grafting.hpp"

#include <algorithm>

namespace samovar::xml {
namespace {

using Kind = XPath::Kind;

size_t key_uses(const XPath& path) {
  size_t count = path.kind == Kind::Variable ? 1 : 0;
  for (const XPath& operand : path.operands) count += key_uses(operand);
  for (const XPath& predicate : path.predicates) count += key_uses(predicate);
  for (const XPathStep& step : path.steps) {
    for (const XPath& predicate : step.predicates) count += key_uses(predicate);
  }
  return count;
}

// As order[@id = $0].
bool ends_with_key_test(const XPathStep& step) {
  if (step.predicates.empty()) return false;
  const XPath& test = step.predicates.back();
  return test.kind == Kind::Equal && test.operands[0].kind == Kind::Path && test.operands[1].kind == Kind::Variable;
}

}  // namespace

Grafting::Grafting(const Rules& rules, std::string_view document)
    : rules_(rules), tree_(rules.memory_limit), part_(rules.memory_limit) {
  load(document);
}

void Grafting::load(std::string_view document) {
  parse_into(tree_, document);
  places_.clear();
  additions_.clear();
  added_bytes_ = 0;
  index_keys();
}

// One pass for all keys, where a search for each would take quadratic time.
void Grafting::index_keys() {
  const std::vector<XPathStep>& steps = rules_.path.steps;
  const auto keyed = std::ranges::find_if(steps, ends_with_key_test);
  if (keyed == steps.end() || key_uses(rules_.path) != 1) return;
  XPath candidates = rules_.path;
  candidates.steps.assign(steps.begin(), keyed + 1);
  candidates.steps.back().predicates.pop_back();
  const XPath rest{.kind = Kind::Path, .steps = {keyed + 1, steps.end()}};
  std::string scratch;
  for (const NodeId candidate : evaluator_.nodes(candidates, {})) {
    const std::optional<NodeId> place = evaluator_.first(rest, candidate);
    if (!place || tree_.kind(*place) != NodeKind::Element) continue;
    for (const NodeId key : evaluator_.nodes(keyed->predicates.back().operands[0], {candidate})) {
      places_.emplace(tree_.string_value(key, scratch), *place);
    }
  }
}

bool Grafting::search(const std::string& key) {
  if (places_.contains(key)) return true;
  evaluator_.variables = {key};
  const std::optional<NodeId> place = evaluator_.first(rules_.path, 0);
  return place && tree_.kind(*place) == NodeKind::Element && places_.emplace(key, *place).second;
}

bool Grafting::finds(const std::string& key) {
  if (search(key)) return true;
  load(markup(false));
  return search(key);
}

void Grafting::add(const std::string& key, std::string_view document) {
  part_.clear();
  part_parser_.parse(document);
  NodeId top = 1;
  while (part_.kind(top) != NodeKind::Element) ++top;
  TreeWriter{part_, rules_.escaper, true, rules_.drops_empty_elements}.append(additions_[places_.at(key)], top);
  added_bytes_ += document.size();
  if (added_bytes_ > rules_.memory_limit / 2) throw too_large(0, "Join fewer rows at a time", rules_.memory_limit / 2);
}

std::string Grafting::markup(bool drops_empty_elements) const {
  std::string out;
  TreeWriter{tree_, rules_.escaper, true, drops_empty_elements, &additions_}.append(out, 0);
  return out;
}

}  // namespace samovar::xml
