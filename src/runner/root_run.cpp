#include "runner/root_run.hpp"

#include <algorithm>

#include "kettle/job_run.hpp"
#include "kettle/transformation_run.hpp"
#include "runner/capture.hpp"

namespace samovar {
namespace {

using Clock = std::chrono::steady_clock;

void run_graph(Plan& plan, const RunSettings& settings, RunReport& report) {
  const Progress::Activity activity(settings.progress, base_name(report.document), &plan);
  Execution execution(plan);
  if (const std::optional<Error> error = execution.run(settings.stop)) report.errors.push_back(*error);
  report.steps = step_counts(plan);
  report.phases = execution.phases();
}

void run_transformation(kettle::DocumentRun& run, Plan& plan, const RunSettings& settings, RunReport& report) {
  if (settings.logs_steps) kettle::log_start(run);
  const Clock::time_point start = Clock::now();
  kettle::TransformationOutcome outcome = kettle::execute_transformation(run, plan);
  report.errors = std::move(outcome.errors);
  report.steps = std::move(outcome.steps);
  report.phases = {{0, report.errors.empty(), start, Clock::now()}};
  if (settings.logs_steps) kettle::log_steps(plan.run.log, report.steps, report.errors);
}

// False if it did not start.
bool run_job(kettle::DocumentRun& run, RunReport& report) {
  kettle::JobOutcome outcome = kettle::run_job(run);
  report.errors = std::move(outcome.errors);
  report.entries = std::move(outcome.entries);
  if (report.errors.empty() && outcome.result.errors > 0) report.errors.push_back(invalid("the job ended with errors"));
  return outcome.has_started;
}

void execute(BoundDocument& document, const RunSettings& settings, RunReport& report) {
  kettle::DocumentRun* run = document.kettle_run();
  if (run == nullptr) {
    run_graph(document.plan(), settings, report);
  } else {
    run->family().progress = settings.progress;
    if (!run->is_job()) {
      run_transformation(*run, document.plan(), settings, report);
    } else if (!run_job(*run, report)) {
      return;
    }
    for (const Error& lost : run->family().lost_failures()) {
      const auto is_same = [&](const Error& known) { return known.describe() == lost.describe(); };
      if (std::ranges::none_of(report.errors, is_same)) report.errors.push_back(lost);
    }
  }
  report.status = report.errors.empty() ? RunStatus::Succeeded : RunStatus::Failed;
  report.files_written = document.plan().run.files.written();
}

}  // namespace

RunReport run_document(const Session& session, const Request& request, const RunSettings& settings) {
  const Clock::time_point start = Clock::now();
  RunReport report{.start = kettle::current_time()};
  for (const auto& [name, value] : request.parameters) report.parameter_names.push_back(name);
  BoundDocument document(session, request, settings.stop);
  Plan& plan = document.plan();
  report.document = document.path();
  report.dialect = document.dialect();
  plan.counts_bytes = settings.counts_bytes && report.dialect == Dialect::Clover;
  if (!settings.capture.empty()) document.extend([&](Plan& whole) { add_capture(whole, settings.capture); });
  document.finish();
  report.errors = document.problems();
  if (report.errors.empty()) execute(document, settings, report);
  if (report.status != RunStatus::Succeeded && settings.stop.stop_requested()) report.status = RunStatus::Stopped;
  report.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return report;
}

}  // namespace samovar
