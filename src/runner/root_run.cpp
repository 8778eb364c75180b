#include "runner/root_run.hpp"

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
  if (report.errors.empty()) {
    if (report.dialect == Dialect::Clover) {
      run_graph(plan, settings, report);
    } else {
      document.kettle_run()->family().progress = settings.progress;
      run_transformation(*document.kettle_run(), plan, settings, report);
    }
    report.status = report.errors.empty() ? RunStatus::Succeeded : RunStatus::Failed;
    report.files_written = plan.run.files.written();
  }
  if (report.status != RunStatus::Succeeded && settings.stop.stop_requested()) report.status = RunStatus::Stopped;
  report.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return report;
}

}  // namespace samovar
