#include "runner/distributed/cluster.hpp"

#include <algorithm>
#include <filesystem>

#include "base/charset.hpp"
#include "base/spill_file.hpp"
#include "connect/file_operations.hpp"
#include "kettle/log_lines.hpp"
#include "runner/distributed/repeating.hpp"
#include "runner/distributed/staged_run.hpp"
#include "runner/distributed/task.hpp"

namespace samovar::distributed {
namespace {

namespace fs = std::filesystem;

// The zone, and what a graph may take for its parameters. A task has its worker's environment otherwise.
NamedValues environment_for(const XmlDocument& root) {
  NamedValues values;
  std::error_code no_link;
  const std::string zone = fs::read_symlink("/etc/localtime", no_link);
  constexpr std::string_view zones = "zoneinfo/";
  if (const size_t at = zone.find(zones); at != std::string::npos)
    values.emplace_back("TZ", zone.substr(at + zones.size()));
  if (!fs::exists("/etc/localtime", no_link)) values.emplace_back("TZ", "UTC");
  std::vector<std::string> names = root.root.name == "Graph" ? variable_names(root.source) : std::vector<std::string>();
  names.emplace_back("TZ");
  for (const std::string& name : names) {
    const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): never set here
    if (value != nullptr && *value != '\0') values.emplace_back(name, value);
  }
  return values;
}

void refuse_own_streams(const Plan& plan) {
  for (const Node& node : plan.nodes) {
    for (const std::string& path : node.op ? node.op->effects().files_read : std::vector<std::string>()) {
      if (path == "/dev/stdin" || path.starts_with("/dev/fd/") || path.starts_with("/proc/self/"))
        throw unsupported("a task on Spark cannot read \"{}\" of this command", path).at(node.step->place);
    }
  }
}

bool only_commits(const Plan& plan, const Division& division) {
  for (size_t i = 0; i < plan.nodes.size() && !division.stages.empty(); ++i) {
    if (plan.nodes[i].op && division.cut.stage_of[i] == last_stage) return false;
  }
  return !division.stages.empty();
}

// A job's checkpoint lies in the work folder while it runs, where it outlives its worker.
Outcome run_as_task(SparkJobs& jobs, const Assignment& assignment, const std::string& checkpoint) {
  const std::string lent = checkpoint_of(assignment);
  const auto take_back = [&] {
    if (!lent.empty() && fs::exists(lent)) copy_file(lent, checkpoint);
  };
  if (!lent.empty() && fs::exists(checkpoint)) {
    copy_file(checkpoint, lent);
    fs::permissions(lent, fs::perms::all & ~(fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec));
  }
  try {
    Outcome outcome = std::move(jobs.run(base_name(assignment.request.path), assignment, 1).front());
    take_back();
    return outcome;
  } catch (const Error&) {
    take_back();
    throw;
  }
}

void tell(const Outcome& outcome, const RunSettings& settings, Log& log) {
  std::fwrite(outcome.printed.data(), 1, outcome.printed.size(), stdout);
  std::fwrite(outcome.printed_errors.data(), 1, outcome.printed_errors.size(), stderr);
  std::fflush(stdout);
  if (settings.on_trace) return settings.on_trace(outcome.trace);
  for (const RunTrace::Line& line : outcome.trace.lines) log.write(line.level, line.subject, line.text);
}

}  // namespace

Cluster::Cluster(const Session& session, SparkOptions options) : session_(session), options_(std::move(options)) {}

std::string Cluster::connect(const std::stop_token& stop) {
  if (options_.master.starts_with(spark_socket_prefix)) return options_.master;
  const std::lock_guard lock(mutex_);
  if (!application_) application_.emplace(options_.master, options_.settings, session_.resources().log, stop);
  return application_->address();
}

std::string Cluster::shipment_of(const Documents& documents) {
  const std::lock_guard lock(mutex_);
  if (const auto known = shipments_.find(documents); known != shipments_.end()) return known->second;
  const auto& variables = session_.variables().own();
  Shipment shipment{.folder = fs::current_path(),
                    .variables = {variables.begin(), variables.end()},
                    .environment = environment_for(*documents.front()),
                    .batch_rows = session_.resources().batch_rows};
  if (!session_.resources().rewrites) shipment.variables.emplace_back("SAMOVAR_NO_REWRITES", "Y");
  for (const PathMap& map : session_.resources().path_maps) shipment.path_maps.push_back(map.from + "=" + map.to);
  for (const auto& each : documents) {
    shipment.documents.emplace_back(
        each->path, is_utf8(each->encoding) ? each->source : transcode(each->source, "UTF-8", each->encoding));
  }
  if (!own_folder_) own_folder_.emplace(fs::temp_directory_path());
  const std::string path = fmt::format("{}/{}", own_folder_->path(), shipments_.size());
  save(std::move(shipment), path);
  return shipments_[documents] = path;
}

// Workers often run as another user. Anybody may write to the inner folder, but only the tasks are told its name.
std::string Cluster::work_folder(const Plan& plan, bool is_shared_by_runs) {
  const std::lock_guard lock(mutex_);
  if (shared_folder_ || options_.work_folder == no_work_folder) return work_folder_;
  fs::path parent = options_.work_folder;
  for (const Node& node : plan.nodes) {
    for (const std::string& path : node.op ? node.op->effects().files_written : std::vector<std::string>()) {
      if (!parent.empty() || is_shared_by_runs || !is_local(path) || path.starts_with("/dev/")) continue;
      for (parent = folder_of(path); !fs::exists(parent);) parent = parent.parent_path();
    }
  }
  try {
    shared_folder_.emplace(parent.empty() ? fs::current_path() : parent);
  } catch (Error& error) {
    error.message += "\n  Give --work-dir a folder that this machine and the workers share.";
    throw;
  }
  fs::permissions(shared_folder_->path(), fs::perms::group_exec | fs::perms::others_exec, fs::perm_options::add);
  work_folder_ = fmt::format("{}/{}", shared_folder_->path(), unique_suffix());
  fs::create_directory(work_folder_);
  fs::permissions(work_folder_, fs::perms::all);
  return work_folder_;
}

void Cluster::send(BoundDocument& document, const Request& request, const RunSettings& settings,
                   const CheckpointPlace& checkpoint, RunReport& report) {
  const auto start = std::chrono::steady_clock::now();
  if (!request.feeds.empty() || !settings.emits.empty())
    throw unsupported("a run on Spark cannot take or give Arrow streams; use files");
  if (is_self_contained(document)) finish_for_cut(document, settings);
  report.errors = document.problems();
  if (!report.errors.empty()) return;
  const Plan& plan = document.plan();
  refuse_own_streams(plan);
  const kettle::Survey survey = survey_of(document, session_);
  const Proposal proposal = propose(session_, request, settings, document, options_);
  Assignment assignment{.request = request,
                        .level = kettle::level_of(plan.run.log),
                        .capture = settings.capture,
                        .counts_bytes = settings.counts_bytes,
                        .logs_steps = settings.logs_steps,
                        .work_folder = work_folder(plan, settings.sweep != nullptr),
                        .division = proposal.division,
                        .name = unique_suffix(),
                        .checkpoint_key = checkpoint.key,
                        .unsafe_why = options_.is_repeatable ? "" : why_unsafe_to_repeat(document, survey)};
  assignment.request.path = document.path();
  StagedRun stages(plan, proposal, assignment, settings.progress);
  SparkJobs jobs(connect(settings.stop), shipment_of(survey.documents), settings.stop);

  report.status = RunStatus::Failed;
  stages.run(jobs);
  const Progress::Activity activity(settings.progress, base_name(document.path()));
  Outcome outcome = only_commits(plan, assignment.division) ? run_last_stage(session_, assignment, settings.stop)
                                                            : run_as_task(jobs, assignment, checkpoint.path);
  RunReport& last = outcome.report;
  for (const std::string& file :
       last.status == RunStatus::Succeeded ? stages.publish_parts() : std::vector<std::string>()) {
    last.files_written.push_back(file);
    outcome.trace.files.push_back(file);
  }
  tell(outcome, settings, plan.run.log);
  if (!assignment.division.stages.empty() && !last.phases.empty()) last.phases.front().start = start;
  report.status = last.status;
  report.errors = std::move(last.errors);
  report.steps = std::move(last.steps);
  report.phases = std::move(last.phases);
  report.entries = std::move(last.entries);
  report.files_written = std::move(last.files_written);
  // A row may have waited long for its turn.
  if (settings.sweep != nullptr) report.seconds = last.seconds;
}

void Cluster::run(BoundDocument& document, const Request& request, const RunSettings& settings,
                  const CheckpointPlace& checkpoint, RunReport& report) {
  try {
    send(document, request, settings, checkpoint, report);
  } catch (const std::exception&) {
    report.errors.push_back(current_error());
  }
}

std::string Cluster::explain(BoundDocument& document, const Request& request) const {
  const std::string unsafe_why =
      options_.is_repeatable ? "" : why_unsafe_to_repeat(document, survey_of(document, session_));
  return distributed::explain(propose(session_, request, {}, document, options_), document.plan(), unsafe_why);
}

}  // namespace samovar::distributed
