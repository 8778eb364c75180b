#pragma once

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
  explicit Execution(Plan& plan);
  ~Execution();

  // Runs the phases in order, then publishes the output files or gives them up. Returns what ended the run early.
  std::optional<Error> run();
  // From any thread: ends the run as a failure.
  void cancel(Error reason);

  const std::vector<PhaseOutcome>& phases() const { return phases_; }

 private:
  Plan& plan_;
  std::unique_ptr<Scheduler> scheduler_;
  std::vector<PhaseOutcome> phases_;
};

}  // namespace samovar
