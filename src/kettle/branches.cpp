#include "kettle/branches.hpp"

#include "expr/functions/logic.hpp"
#include "kettle/document_run.hpp"
#include "operators/route.hpp"

namespace samovar::kettle {

void emit_branches(StepContext& step, const std::vector<Branch>& branches) {
  std::vector<StepName> targets;
  std::vector<Expr> conditions;
  for (const auto& [target, condition] : branches) {
    size_t index = 0;
    while (index < targets.size() && !equals_ignoring_case(targets[index].text, target.text)) ++index;
    if (index < targets.size()) {
      conditions[index] = fn::either(conditions[index], condition);
    } else {
      targets.push_back(target);
      conditions.push_back(condition);
    }
  }
  const Routes routes = route(step, step.input(), std::move(conditions));
  for (size_t i = 0; i < targets.size(); ++i) step.emit_to(targets[i], routes.branches[i]);
  step.emit(routes.any);
}

void emit_filtered(StepContext& step, const Expr& condition, const StepName& if_true, const StepName& if_false) {
  // Kettle forgets a target that was renamed or deleted.
  const auto exists = [&](const StepName& target) {
    const auto is_target = [&](const XmlElement* name) { return equals_ignoring_case(name->text, target.text); };
    if (target.empty() || std::ranges::any_of(step.transformation().document().root.all("step/name"), is_target))
      return !target.empty();
    step.run().log.write(LogLevel::Minimal, step.name(),
                         fmt::format("Its target step {} does not exist", shown(target.text)));
    return false;
  };
  std::vector<Branch> branches;
  if (exists(if_true)) branches.push_back({if_true, condition});
  if (exists(if_false)) branches.push_back({if_false, fn::is_false(condition)});
  if (branches.empty()) return step.emit(filter(step, step.input(), condition));
  emit_branches(step, branches);
}

}  // namespace samovar::kettle
