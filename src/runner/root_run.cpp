#include "runner/root_run.hpp"

#include <algorithm>

#include "kettle/job_run.hpp"
#include "kettle/misspelt_parameter.hpp"
#include "kettle/transformation_run.hpp"
#include "runner/capture.hpp"
#include "runner/checkpoint_file.hpp"
#include "runner/distributed/cluster.hpp"
#include "runner/resume_state.hpp"

namespace samovar {
namespace {

using Clock = std::chrono::steady_clock;
using Extension = std::function<void(Plan&)>;

void run_graph(Plan& plan, const RunSettings& settings, RunReport& report) {
  const Progress::Activity activity(settings.progress, base_name(report.document), &plan);
  Execution execution(plan);
  if (const std::optional<Error> error = execution.run(settings.stop)) report.errors.push_back(*error);
  report.steps = step_counts(plan);
  report.phases = execution.phases();
  if (settings.progress != nullptr && settings.progress->on_plan_end) settings.progress->on_plan_end(plan);
}

void run_transformation(BoundDocument& document, const RunSettings& settings, const Extension& extend,
                        RunReport& report) {
  kettle::DocumentRun& run = *document.kettle_run();
  Plan& plan = document.plan();
  if (settings.logs_steps) kettle::log_start(run);
  const Clock::time_point start = Clock::now();
  kettle::TransformationOutcome outcome = kettle::execute_transformation(run, plan, extend, document.record());
  report.errors = std::move(outcome.errors);
  report.steps = std::move(outcome.steps);
  report.phases = {{0, report.errors.empty(), start, Clock::now()}};
  if (settings.logs_steps) kettle::log_steps(plan.run.log, report.steps, report.errors);
  document.record_end(outcome.result, report.steps, report.errors);
}

CheckpointPlace checkpoint_place(const RunSettings& settings, const ResumeState* state) {
  if (state == nullptr || !state->is_kept()) return settings.checkpoint.value_or(CheckpointPlace());
  return {state->checkpoint_path(settings.row), state->key()};
}

// False if it did not start.
bool run_job(kettle::DocumentRun& run, const CheckpointPlace& checkpoint, RunReport& report) {
  CheckpointFile file(checkpoint.path, checkpoint.key, run.resources());
  kettle::JobHooks hooks;
  if (!checkpoint.path.empty()) {
    hooks.resume = file.load();
    hooks.save = [&](kettle::Checkpoint reached) { file.save(std::move(reached)); };
  }
  kettle::JobOutcome outcome = kettle::run_job(run, hooks);
  report.errors = std::move(outcome.errors);
  report.entries = std::move(outcome.entries);
  if (report.errors.empty() && outcome.result.errors > 0) report.errors.push_back(invalid("the job ended with errors"));
  return outcome.has_started;
}

void execute(BoundDocument& document, const RunSettings& settings, const Extension& extend, ResumeState* state,
             RunReport& report) {
  kettle::DocumentRun* run = document.kettle_run();
  if (run == nullptr) {
    run_graph(document.plan(), settings, report);
  } else {
    run->family().progress = settings.progress;
    if (state != nullptr) run->family().on_start = [state](const XmlDocument& child) { state->note(child); };
    if (!run->is_job()) {
      run_transformation(document, settings, extend, report);
    } else if (!run_job(*run, checkpoint_place(settings, state), report)) {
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

// Each stream is emitted once, by whichever binding has its step.
Extension extension_for(const RunSettings& settings) {
  return [&settings, emits = settings.emits](Plan& plan) mutable {
    add_emits(plan, emits);
    if (!settings.capture.empty()) add_capture(plan, settings.capture);
  };
}

void finish_plan(BoundDocument& document, const RunSettings& settings, const Extension& extend, bool will_be_cut) {
  document.plan().counts_bytes = settings.counts_bytes && document.dialect() == Dialect::Clover;
  document.extend(extend);
  document.finish(will_be_cut);
}

void run_here(BoundDocument& document, const RunSettings& settings, ResumeState* state, RunReport& report) {
  document.connect(Intent::Run);
  const Extension extend = extension_for(settings);
  finish_plan(document, settings, extend, settings.is_cut);
  if (settings.adapt) document.extend(settings.adapt);
  report.errors = document.problems();
  if (report.errors.empty()) {
    execute(document, settings, extend, state, report);
  } else {
    document.record_end({}, {}, report.errors);
  }
}

void run_bound(const Session& session, const Request& request, BoundDocument& document, const RunSettings& settings,
               RunReport& report) {
  const kettle::DocumentRun* run = document.kettle_run();
  const bool is_job = run != nullptr && run->is_job();
  std::optional<ResumeState> own_state;
  if (settings.sweep == nullptr && !settings.checkpoint && document.is_loaded()) {
    if (run != nullptr) kettle::refuse_misspelt(request.parameters, *run);
    if (settings.resumes && !is_job)
      throw invalid("only a job or a sweep can be resumed; this document always runs whole");
    if (is_job) own_state.emplace(session, request, document, std::vector<NamedValues>(), settings.resumes);
  }
  ResumeState* state = own_state ? &*own_state : settings.sweep;
  if (settings.cluster == nullptr) {
    run_here(document, settings, state, report);
  } else {
    settings.cluster->run(document, request, settings, is_job ? checkpoint_place(settings, state) : CheckpointPlace(),
                          report);
  }
  if (!own_state) return;
  if (report.status == RunStatus::Succeeded || (report.status == RunStatus::NotStarted && !settings.resumes))
    own_state->remove();
  report.can_resume = own_state->is_kept();
}

}  // namespace

void finish_for_cut(BoundDocument& document, const RunSettings& settings) {
  finish_plan(document, settings, extension_for(settings), true);
}

RunReport run_document(const Session& session, const Request& request, const RunSettings& settings) {
  const Clock::time_point start = Clock::now();
  RunReport report{.start = kettle::current_time()};
  for (const auto& [name, value] : request.parameters) report.parameter_names.push_back(name);
  BoundDocument document(session, request, settings.stop);
  report.document = document.path();
  report.dialect = document.dialect();
  try {
    run_bound(session, request, document, settings, report);
  } catch (const std::exception&) {
    report.errors.push_back(current_error());
  }
  if (report.status != RunStatus::Succeeded && settings.stop.stop_requested()) report.status = RunStatus::Stopped;
  if (report.seconds == 0) report.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return report;
}

}  // namespace samovar
