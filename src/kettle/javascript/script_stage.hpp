#pragma once

#include "kettle/javascript/compiler.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {

// Runs the scripts on the step's input. A script without state runs on the pool, as expressions where it can.
Stream run_scripts(StepContext& step, const StepScripts& scripts);

}  // namespace samovar::kettle
