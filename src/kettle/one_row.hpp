#pragma once

#include "kettle/step.hpp"
#include "operators/generate.hpp"

namespace samovar::kettle {

// For a step that makes one row of its own when no hop enters it.
inline Stream input_or_one_row(StepContext& step) {
  return step.input_steps().empty() ? fixed_rows(step, {}, {.rows = 1}) : step.input();
}

}  // namespace samovar::kettle
