#include "engine/execution.hpp"

#include <algorithm>
#include <set>

#include "connect/database/sessions.hpp"
#include "engine/plan_passes.hpp"
#include "engine/receipts.hpp"
#include "engine/scheduler.hpp"

namespace samovar {
namespace {

std::optional<Error> publish_for_outsiders(Plan& plan, int phase) {
  const auto needs_files = [&](const Node& node) { return node.step->phase == phase && touches_any_file(node); };
  try {
    if (std::ranges::any_of(plan.nodes, needs_files)) plan.run.files.publish();
  } catch (...) {
    return current_error();
  }
  return std::nullopt;
}

}  // namespace

Execution::Execution(Plan& plan, std::function<void()> on_failure) : plan_(plan), on_failure_(std::move(on_failure)) {}
Execution::~Execution() = default;

std::optional<Error> Execution::run_phases(const std::stop_token& stop) {
  AcknowledgingStage::prepare_all(plan_);
  scheduler_ = std::make_unique<Scheduler>(plan_);
  scheduler_->on_failure = on_failure_;
  const std::stop_callback cancel(stop, [this] { scheduler_->fail(environment("the run was stopped")); });
  std::set<int> numbers;
  for (const StepRecord& step : plan_.steps) numbers.insert(step.phase);
  std::optional<Error> failure;
  for (const int number : numbers) {
    const auto start = std::chrono::steady_clock::now();
    plan_.run.files.start_phase();
    failure = publish_for_outsiders(plan_, number);
    if (!failure) failure = scheduler_->run_phase(number);
    phases_.push_back({number, !failure, start, std::chrono::steady_clock::now()});
    if (failure) break;
  }
  return failure;
}

std::optional<Error> Execution::run(const std::stop_token& stop, const std::function<bool()>& replan) {
  std::optional<Error> failure = run_phases(stop);
  FileSystem& files = plan_.run.files;
  try {
    while (!failure && replan && replan()) failure = run_phases(stop);
  } catch (...) {
    failure = current_error();
  }
  try {
    if (plan_.run.databases) plan_.run.databases->finish(!failure);
    if (!failure) files.publish();
    if (!failure) AcknowledgingStage::acknowledge_all(plan_);
  } catch (...) {
    failure = current_error();
  }
  if (failure) files.abandon();
  return failure;
}

}  // namespace samovar
