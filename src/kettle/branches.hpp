#pragma once

#include "kettle/step.hpp"

namespace samovar::kettle {

struct Branch {
  StepName target;
  Expr condition;  // On the step's input.
};

// Sends each row of the input to the targets whose conditions hold, once to each.
void emit_branches(StepContext& step, const std::vector<Branch>& branches);

// A filter. With no target, the rows that pass go to the step's hops.
void emit_filtered(StepContext& step, const Expr& condition, const StepName& if_true, const StepName& if_false);

}  // namespace samovar::kettle
