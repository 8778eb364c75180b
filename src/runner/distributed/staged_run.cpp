#include "runner/distributed/staged_run.hpp"

#include <algorithm>
#include <filesystem>

#include "connect/file_operations.hpp"

namespace samovar::distributed {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view part_prefix = "part-";

void require_only_parts(const std::string& target) {
  const auto is_part = [](const FolderItem& item) { return !item.is_folder && item.relative.starts_with(part_prefix); };
  if (!fs::exists(target) || (fs::is_directory(target) && std::ranges::all_of(folder_items(target, false), is_part)))
    return;
  throw invalid("--parts would replace \"{}\", which is no folder of parts", target);
}

}  // namespace

StagedRun::StagedRun(const Plan& plan, const Proposal& proposal, Assignment& assignment, Progress* progress)
    : plan_(plan), proposal_(proposal), assignment_(assignment), division_(assignment.division), progress_(progress) {
  std::set<std::string> targets;
  for (const Exchange& exchange : division_.stages.empty() ? std::vector<Exchange>() : division_.cut.exchanges) {
    const Node& node = plan.nodes[exchange.node];
    if (exchange.kind != Exchange::Kind::Pieces || !writes_own_parts(node, division_.writes_parts)) continue;
    const std::string target = node.op->effects().files_written.front();
    if (!targets.insert(target).second) throw invalid("another step writes \"{}\" too", target).at(node.step->place);
    at_place(node.step->place, [&] { require_only_parts(target); });
    parts_[exchange.node] = {};
  }
}

std::vector<Outcome> StagedRun::run_job(SparkJobs& jobs, Assignment::Kind kind, const std::string& title,
                                        size_t tasks) {
  const Progress::Activity activity(progress_, title);
  const auto start = std::chrono::steady_clock::now();
  assignment_.kind = kind;
  std::vector<Outcome> outcomes = jobs.run(base_name(assignment_.request.path) + ": " + title, assignment_, tasks);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  plan_.run.log.write(kind == Assignment::Kind::Stage ? LogLevel::Basic : LogLevel::Detailed, "Spark",
                      fmt::format("Ran {} in {:.1f} s (tasks: {})", title, time.count(), tasks));
  return outcomes;
}

void StagedRun::settle_sources(SparkJobs& jobs) {
  // Scanning so few ranges here takes no longer than a job does to start.
  constexpr size_t few_probes = 8;
  for (const auto& [node, listing] : proposal_.listings) {
    settle_ranges(node, division_.stages[division_.cut.stage_of[node]].shares, [&](const std::vector<Probe>& probes) {
      std::vector<delimited::WholeRecords> results;
      if (probes.size() <= few_probes) {
        for (const Probe& probe : probes) results.push_back(listing.measure(probe.part));
        return results;
      }
      assignment_.probes = probes;
      for (const Outcome& outcome : run_job(jobs, Assignment::Kind::Measure, "the search for records", probes.size())) {
        if (!outcome.report.errors.empty()) throw Error(outcome.report.errors.front());
        results.push_back(outcome.measured);
      }
      return results;
    });
  }
  assignment_.probes.clear();
  count_tasks(division_);
}

// The bounds only balance the tasks. So a sender that cannot run yet is left out, and a sample may fail.
void StagedRun::find_bounds(SparkJobs& jobs, size_t sorting_stage, size_t next_stage) {
  const std::vector<Exchange>& exchanges = division_.cut.exchanges;
  std::set<size_t> senders;
  for (const Exchange& exchange : exchanges) {
    const auto is_awaited = [&](const Exchange& in) {
      return in.to_stage == exchange.from_stage && in.from_stage >= next_stage;
    };
    if (exchange.to_stage == sorting_stage && exchange.kind == Exchange::Kind::ByRange &&
        std::ranges::none_of(exchanges, is_awaited))
      senders.insert(exchange.from_stage);
  }
  std::vector<Sample> samples;
  for (const size_t stage : senders) {
    assignment_.stage = stage;
    const std::string title = fmt::format("a sample of stage {}", stage + 1);
    for (Outcome& outcome : run_job(jobs, Assignment::Kind::Sample, title, division_.stages[stage].tasks)) {
      for (Sample& sample : outcome.samples) {
        if (exchanges[sample.exchange].to_stage == sorting_stage) samples.push_back(std::move(sample));
      }
    }
  }
  StageState& sorting = division_.stages[sorting_stage];
  sorting.bounds = range_bounds(samples, sorting.tasks);
}

void StagedRun::take(size_t stage, std::vector<Outcome> outcomes) {
  StageState& state = division_.stages[stage];
  const size_t earlier_origins = division_.origins.size();
  std::set<std::pair<std::string, std::string>> logged;  // Each task of a file says the same about it.
  for (Outcome& outcome : outcomes) {
    for (const auto& [time, level, subject, text] : outcome.trace.lines) {
      if (logged.emplace(subject, text).second) plan_.run.log.write(level, subject, text);
    }
    if (!outcome.report.errors.empty()) throw Error(outcome.report.errors.front());
    if (outcome.counts.empty()) throw environment("the run was stopped");
    state.files.push_back(outcome.file);
    state.origin_shifts.push_back(static_cast<int64_t>(division_.origins.size() - earlier_origins));
    std::ranges::move(outcome.origins, std::back_inserter(division_.origins));
    division_.counts.resize(outcome.counts.size());
    std::ranges::transform(division_.counts, outcome.counts, division_.counts.begin(), std::plus());
    for (const auto& [node, file] : outcome.parts) parts_[node].push_back(file);
  }
}

void StagedRun::run(SparkJobs& jobs) {
  if (division_.stages.empty()) return;
  settle_sources(jobs);
  std::set<size_t> bounded;
  for (size_t stage = 0; stage < division_.stages.size(); ++stage) {
    for (const Exchange& exchange : division_.cut.exchanges) {
      if (exchange.from_stage == stage && exchange.kind == Exchange::Kind::ByRange &&
          division_.stages[exchange.to_stage].tasks > 1 && bounded.insert(exchange.to_stage).second)
        find_bounds(jobs, exchange.to_stage, stage);
    }
    assignment_.stage = stage;
    const std::string title = fmt::format("stage {} of {}", stage + 1, division_.stages.size());
    take(stage, run_job(jobs, Assignment::Kind::Stage, title, division_.stages[stage].tasks));
  }
  assignment_.kind = Assignment::Kind::Last;
}

std::vector<std::string> StagedRun::publish_parts() const {
  std::vector<std::string> written;
  for (const auto& [node, files] : parts_) {
    const fs::path target = plan_.nodes[node].op->effects().files_written.front();
    create_folder(target.parent_path());
    const TemporaryFolder staging(target.parent_path());
    const fs::path fresh = staging.path() + "/new";
    create_folder(fresh);
    for (size_t task = 0; task < files.size(); ++task) {
      if (!fs::exists(files[task])) continue;
      const std::string name = fmt::format("{}{:05}{}", part_prefix, task, target.extension().string());
      move_file(files[task], fresh / name);
      written.push_back(target / name);
    }
    require_only_parts(target);
    if (fs::exists(target)) fs::rename(target, staging.path() + "/old");
    fs::rename(fresh, target);
  }
  return written;
}

}  // namespace samovar::distributed
