#pragma once

#include "engine/plan.hpp"

// A document is first bound without connecting to anything, which is all that `check` does. One that uses a database
// is then bound again, now that its queries can tell their fields.
namespace samovar {

// Thrown by a step whose fields only a database knows, while binding may not connect. It is no problem, but the steps
// after it can have just their options checked.
struct FieldsUnknown {};

enum class Intent { Look, Run };

// After a first binding without problems. If that used a database, replaces the plan by what `bind` gives with
// connections, and returns the problems. Only for a run may steps write while they are bound.
std::vector<Error> bind_connected(Plan& plan, Intent intent, const std::function<std::vector<Error>()>& bind);

// Whether the plan is being bound for the last time, and will run.
bool is_bound_to_run(const Plan& plan);

}  // namespace samovar
