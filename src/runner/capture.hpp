#pragma once

#include "engine/plan.hpp"

namespace samovar {

// Writes each named stream of the plan as a file of JSON lines in `folder`.
void add_capture(Plan& plan, const std::string& folder);

}  // namespace samovar
