#pragma once

#include "engine/execution.hpp"
#include "engine/progress.hpp"
#include "kettle/entry_counts.hpp"
#include "runner/bound_document.hpp"

namespace samovar {

enum class RunStatus { Succeeded, Failed, NotStarted, Stopped };

// "succeeded", "not started"
std::string_view status_name(RunStatus status);

struct RunReport {
  std::string document;
  Dialect dialect = Dialect::Kettle;
  RunStatus status = RunStatus::NotStarted;
  std::vector<Error> errors;
  Date start{};
  double seconds = 0;
  std::vector<std::string> parameter_names;  // Values may be passwords.
  std::vector<StepCounts> steps;
  std::vector<PhaseOutcome> phases;
  std::vector<kettle::EntryCounts> entries;
  std::vector<std::string> files_written;
  bool can_resume = false;
};

// From the start of the step's phase to its last row.
double seconds_of(const StepCounts& step, const RunReport& report);

}  // namespace samovar
