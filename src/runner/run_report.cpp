#include "runner/run_report.hpp"

#include <algorithm>
#include <array>

namespace samovar {

std::string_view status_name(RunStatus status) {
  static constexpr std::array names = {"succeeded", "failed", "not started", "stopped"};
  return names.at(static_cast<size_t>(status));
}

double seconds_of(const StepCounts& step, const RunReport& report) {
  const auto phase = std::ranges::find(report.phases, step.phase, &PhaseOutcome::number);
  if (phase == report.phases.end() || step.last_active < phase->start) return 0;
  return std::chrono::duration<double>(step.last_active - phase->start).count();
}

}  // namespace samovar
