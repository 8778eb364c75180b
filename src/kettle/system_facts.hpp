#pragma once

#include "kettle/step.hpp"

namespace samovar::kettle {

// The value behind one of the names that Get system info offers. Throws for another name.
Expr system_fact(std::string_view name, const StepContext& step);

}  // namespace samovar::kettle
