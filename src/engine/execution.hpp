#pragma once

#include <stop_token>

#include "engine/plan.hpp"

namespace samovar {

class Scheduler;

struct PhaseOutcome {
  int number;
  bool succeeded;
  std::chrono::steady_clock::time_point start, end;
};

// One run of a plan whose columns were pruned.
class Execution {
 public:
  // `on_failure` is called as soon as the run fails, on any thread, to stop what steps have started outside it.
  explicit Execution(Plan& plan, std::function<void()> on_failure = {});
  ~Execution();

  // Runs the phases in order, then publishes the output files or gives them up. Returns what ended the run early.
  // A request to stop ends it as a failure. `replan` is called when all has run. It may put other operators in the
  // place of those that ran, and return true to have them run too.
  std::optional<Error> run(const std::stop_token& stop = {}, const std::function<bool()>& replan = {});

  const std::vector<PhaseOutcome>& phases() const { return phases_; }

 private:
  std::optional<Error> run_phases(const std::stop_token& stop);

  Plan& plan_;
  std::function<void()> on_failure_;
  std::unique_ptr<Scheduler> scheduler_;
  std::vector<PhaseOutcome> phases_;
};

}  // namespace samovar
