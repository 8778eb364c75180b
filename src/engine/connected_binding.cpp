#include "engine/connected_binding.hpp"

#include "connect/database/sessions.hpp"
#include "engine/plan_passes.hpp"

namespace samovar {

std::vector<Error> bind_connected(Plan& plan, Intent intent, const std::function<std::vector<Error>()>& bind) {
  RunContext& run = plan.run;
  if (!run.databases) return {};
  if (std::vector<Error> missing = missing_files(plan); intent == Intent::Run && !missing.empty()) return missing;
  plan.named_streams.clear();
  plan.nodes.clear();
  plan.steps.clear();
  plan.kept.clear();
  const bool is_transactional = run.databases->is_transactional;
  run.databases = std::make_shared<db::Databases>(run.connections, run.cancelled);
  run.databases->is_transactional = is_transactional && intent == Intent::Run;
  run.databases->may_connect = true;
  run.databases->may_write = intent == Intent::Run;
  return bind();
}

bool is_bound_to_run(const Plan& plan) { return plan.run.databases && plan.run.databases->may_write; }

}  // namespace samovar
