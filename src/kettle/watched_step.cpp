#include "kettle/watched_step.hpp"

#include <set>

#include "kettle/document_run.hpp"
#include "kettle/transformation.hpp"

namespace samovar::kettle {

std::optional<WatchedStep> WatchedStep::find(const StepContext& watcher, const StepName& name, int64_t copy) {
  const auto is_it = [&](const std::string& other) { return equals_ignoring_case(other, name.text); };
  if (is_it(watcher.name()) || std::ranges::any_of(watcher.output_steps(), is_it)) {
    throw invalid("it would wait for ever: the step {} cannot finish before this one", shown(name.text)).at(name.place);
  }
  const Transformation shape(watcher.transformation().document());
  const auto found = std::ranges::find_if(shape.steps, is_it, &StepNode::name);
  if (found == shape.steps.end() || copy < 0) return std::nullopt;
  if (copy >= parse_integer(trimmed(watcher.expand(found->element->text_at("copies")))).value_or(1))
    return std::nullopt;
  return WatchedStep(watcher.whole_plan(), {.document = shape.document.path, .step = found->name}, copy);
}

WatchedStep WatchedStep::require(const StepContext& watcher, const StepName& name, int64_t copy) {
  if (auto found = find(watcher, name, copy)) return *std::move(found);
  throw invalid("no copy {} of a step {} runs; a step with no enabled hop does not", copy, shown(name.text))
      .at(name.place);
}

const StepRecord& WatchedStep::wait(Ports& ports) const {
  // Where copies were only a hint there is just the first. A mapping's own steps follow its record.
  const StepRecord* record = nullptr;
  std::set<const StepRecord*> parts;
  bool is_inside = false;
  for (const StepRecord& other : plan_->steps) {
    if (other.place.document == place_.document || other.place.step.empty()) {
      is_inside = other.place.step == place_.step && (other.copy == copy_ || other.copy == 0);
      if (is_inside && other.copy > 0) parts.clear();
      if (is_inside) record = &other;
    }
    if (is_inside) parts.insert(&other);
  }
  if (record == nullptr) throw invalid("the step {} has not started, so it cannot be waited for", shown(place_.step));
  std::vector<size_t> nodes;
  for (size_t i = 0; i < plan_->nodes.size(); ++i) {
    if (parts.contains(plan_->nodes[i].step)) nodes.push_back(i);
  }
  for (const StepRecord::Port& input : record->inputs) nodes.push_back(input.stream.node);
  ports.wait_for(nodes);
  return *record;
}

}  // namespace samovar::kettle
