#include "kettle/branches.hpp"

#include "expr/functions/logic.hpp"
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
  std::vector<Branch> branches;
  if (!if_true.empty()) branches.push_back({if_true, condition});
  if (!if_false.empty()) branches.push_back({if_false, fn::is_false(condition)});
  if (branches.empty()) return step.emit(filter(step, step.input(), condition));
  emit_branches(step, branches);
}

}  // namespace samovar::kettle
