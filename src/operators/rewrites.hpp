#pragma once

#include "engine/plan.hpp"

namespace samovar {

// Rewrites a plan so that it does less work, unless the run forbids that, and tells the operators which columns are
// read. Rows and counters stay the same. Must be called once before a run.
void optimise(Plan& plan);

}  // namespace samovar
