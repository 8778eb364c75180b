#include "kettle/job_run.hpp"

#include <future>

#include "engine/progress.hpp"
#include "kettle/job.hpp"
#include "kettle/job_journal.hpp"
#include "kettle/log_lines.hpp"
#include "kettle/log_tables.hpp"

namespace samovar::kettle {

// Follows hops depth first with a stack of its own, so that a loop takes no memory.
class JobRunner {
 public:
  JobRunner(DocumentRun& run, const Job& job, const JobHooks& hooks)
      : run_(run), job_(job), hooks_(hooks), journal_(run, hooks), positions_(job.entries.size(), SIZE_MAX) {}

  JobOutcome run() {
    const bool repeats = is_yes(job_.entries[job_.start].settings->text_at("repeat"));
    log(LogLevel::Minimal, "Start of job execution");
    Path end = walk(hooks_.resume ? resumed(*hooks_.resume) : started(), 0);
    while (repeats && !is_stopped()) {
      journal_.forget_failures();
      end = walk(started(), 0);
    }
    if (is_stopped()) {
      end.result.errors = std::max<int64_t>(end.result.errors, 1);
      end.result.is_true = false;
      end.causes = {environment("the run was stopped")};
    }
    log(LogLevel::Minimal, "Job execution finished");
    if (end.result.errors == 0) end.causes.clear();
    return {std::move(end.result), std::move(end.causes), history(), true};
  }

 private:
  // What travels along hops.
  struct Path {
    Result result;
    std::vector<Error> causes;                   // Of the failure that the path is dealing with.
    std::shared_ptr<const RestartPoint> failed;  // The entry behind it.
  };
  struct Task {
    size_t entry;
    Path path;
    JobJournal::Id id = 0;
    bool is_end_mark = false;  // Only says that all that follows the entry has ended.
  };

  bool is_stopped() const { return run_.stop_token().stop_requested(); }
  void log(LogLevel level, std::string_view text) const { run_.resources().log.write(level, run_.name(), text); }

  std::vector<EntryCounts> history() const {
    const std::lock_guard lock(mutex_);
    return counts_;
  }

  Task new_task(size_t entry, Path path) {
    Task task{entry, std::move(path)};
    if (!journal_.is_kept()) return task;
    const bool tells_of_failure = task.path.failed && job_.entries[entry].type->is_report && !task.path.result.is_true;
    task.id = journal_.add(tells_of_failure ? *task.path.failed : RestartPoint{{entry, task.path.result}});
    return task;
  }

  std::vector<Task> started() { return {new_task(job_.start, {run_.invocation().previous})}; }

  std::vector<Task> resumed(const Checkpoint& checkpoint) {
    for (const auto& [name, value] : checkpoint.variables) run_.set_variable(name, value);
    for (const auto& [name, value] : checkpoint.system_variables) run_.family().system.set(name, value);
    std::vector<Task> tasks;
    for (auto task = checkpoint.tasks.rbegin(); task != checkpoint.tasks.rend(); ++task) {
      log(LogLevel::Minimal, fmt::format("Resuming at entry [{}]", job_.entries.at(task->entry).name));
      tasks.push_back(new_task(task->entry, {task->previous}));
    }
    return tasks;
  }

  // The last task comes first. The outcome is that of the last path to end.
  Path walk(std::vector<Task> stack, size_t depth) {
    Path end;
    std::vector<bool> is_marked(job_.entries.size());
    while (!stack.empty() && !is_stopped()) {
      Task task = std::move(stack.back());
      stack.pop_back();
      const EntryCopy& entry = job_.entries[task.entry];
      if (task.is_end_mark) {
        log(LogLevel::Basic, fmt::format("Finished job entry [{}] (result=[{}])", entry.name, end.result.is_true));
        is_marked[task.entry] = false;
        continue;
      }
      if (task.entry != job_.start) {
        log(LogLevel::Basic, fmt::format("Starting entry [{}]", entry.name));
        if (!is_marked[task.entry]) stack.push_back({.entry = task.entry, .is_end_mark = true});
        is_marked[task.entry] = true;
      }
      execute(task);
      if (is_stopped()) break;
      std::vector<Task> next = followers(task);
      if (next.empty() && task.path.result.errors > 0 && task.path.failed) journal_.add_failed(*task.path.failed);
      journal_.finish(task.id);
      if (!next.empty() && !entry.starts_in_parallel) {
        std::ranges::move(next, std::back_inserter(stack));
        continue;
      }
      if (!next.empty()) run_in_parallel(task.path, std::move(next), depth);
      // Kettle forgets the failure of an earlier branch.
      if (end.result.errors > 0 && !end.causes.empty()) run_.family().add_lost_failure(end.causes.front());
      end = std::move(task.path);
      if (end.result.errors > 0) end.result.is_true = false;
    }
    return end;
  }

  // The first to run comes last.
  std::vector<Task> followers(Task& task) {
    Result& result = task.path.result;
    std::vector<std::pair<size_t, Path>> paths;
    for (const EntryCopy::Hop& hop : job_.entries[task.entry].hops) {
      if (hop.follows && *hop.follows != result.is_true) continue;
      if (job_.entries[hop.to].type->clears_errors) result.errors = 0;
      ++paths.emplace_back(hop.to, task.path).second.result.entry_nr;
    }
    std::vector<Task> tasks;
    for (auto next = paths.rbegin(); next != paths.rend(); ++next) {
      tasks.push_back(new_task(next->first, std::move(next->second)));
    }
    return tasks;
  }

  void run_in_parallel(Path& launcher, std::vector<Task> branches, size_t depth) {
    constexpr size_t deepest = 500;
    if (depth == deepest) {
      launcher.causes = {invalid("parallel branches start each other past the limit of {} levels", deepest)
                             .at(job_.place_of(job_.entries[branches.front().entry]))};
      launcher.result.errors = 1;
      return log(LogLevel::Error, launcher.causes.front().describe());
    }
    std::vector<std::future<Path>> ends;
    for (auto branch = branches.rbegin(); branch != branches.rend(); ++branch) {
      log(LogLevel::Basic, fmt::format("Launched job entry [{}] in parallel.", job_.entries[branch->entry].name));
      ends.push_back(
          std::async(std::launch::async, &JobRunner::walk, this, std::vector{std::move(*branch)}, depth + 1));
    }
    if (launcher.result.errors == 0) launcher.causes.clear();
    for (std::future<Path>& future : ends) {
      const Path end = future.get();
      launcher.result.add(end.result);
      if (end.result.errors > 0) launcher.causes.insert(launcher.causes.end(), end.causes.begin(), end.causes.end());
    }
  }

  void execute(Task& task) {
    const EntryCopy& entry = job_.entries[task.entry];
    Path& path = task.path;
    const auto variables = run_.variables();
    std::shared_ptr<const RestartPoint> before;
    if (journal_.is_kept()) before = std::make_shared<RestartPoint>(RestartPoint{{task.entry, path.result}, variables});
    const size_t lost_before = run_.family().lost_failure_count();
    const auto start = std::chrono::steady_clock::now();

    LogText log_text(run_.resources().log);
    EntryContext context(run_, *entry.settings, std::move(path.result), log_text.log(), [this] { return history(); });
    const std::function<void(bool)> tell_result = tell_start(entry);
    const bool is_true = call(entry, *variables, context);
    if (tell_result) tell_result(is_true);
    path.result = std::move(context.result);
    path.result.is_true = is_true;
    path.result.add_files(context.new_files_);
    path.result.add_log_text(log_text.text());

    const bool has_failed =
        !is_true && (context.first_error() || (path.result.errors > 0 && entry.type->clears_errors));
    count(entry, path.result, has_failed, std::chrono::steady_clock::now() - start);
    if (before && run_.family().lost_failure_count() > lost_before && is_true) journal_.add_failed(*before);
    if (is_true) {
      // A false check is part of the normal flow once work has followed it.
      if (path.causes.empty() && !entry.type->is_report) path.failed = nullptr;
      return;
    }
    if (!entry.type->is_report) path.causes.clear();
    if (!entry.type->is_report || !path.failed) path.failed = std::move(before);
    constexpr size_t most_causes = 10;
    if (has_failed && path.causes.size() < most_causes) {
      path.causes.push_back(context.first_error().value_or(invalid("it failed").at(job_.place_of(entry))));
    }
  }

  std::function<void(bool)> tell_start(const EntryCopy& entry) const {
    const Progress* progress = run_.family().progress;
    if (progress == nullptr || !progress->on_entry) return nullptr;
    size_t depth = 0;
    for (const DocumentRun* above = run_.caller(); above != nullptr; above = above->caller()) ++depth;
    return progress->on_entry({entry.name, entry.type->ids.front(), run_.document().path, depth});
  }

  bool call(const EntryCopy& entry, const Variables& variables, EntryContext& context) const {
    const Progress::Activity activity(run_.family().progress, entry.name);
    try {
      const OptionSource source{[&](std::string_view text) { return variables.expand(text); }};
      const bool is_true = entry.type->run(*entry.settings, source, &context);
      context.files().publish();
      return is_true;
    } catch (const Cancelled&) {
      return false;
    } catch (...) {
      context.fail(current_error());
      return false;
    }
  }

  void count(const EntryCopy& entry, const Result& result, bool has_failed, std::chrono::duration<double> time) {
    const std::lock_guard lock(mutex_);
    size_t& position = positions_[entry.original];
    if (position == SIZE_MAX) {
      position = counts_.size();
      counts_.push_back({entry.name, std::string(entry.type->ids.front())});
    }
    EntryCounts& counts = counts_[position];
    ++counts.runs;
    counts.failures += has_failed ? 1 : 0;
    counts.is_true = result.is_true;
    counts.lines = result.lines;
    counts.errors = result.errors;
    counts.result_rows = result.rows.size();
    counts.result_files = result.files.size();
    counts.seconds += time.count();
  }

  DocumentRun& run_;
  const Job& job_;
  const JobHooks& hooks_;
  JobJournal journal_;
  mutable std::mutex mutex_;
  std::vector<size_t> positions_;  // Of each entry in `counts_`.
  std::vector<EntryCounts> counts_;
};

JobOutcome run_job(DocumentRun& run, const JobHooks& hooks) {
  JobOutcome outcome{.result = {.errors = 1}};
  try {
    const Job job(run.document());
    outcome.errors = job.unknown_types();
    if (!outcome.errors.empty()) return outcome;
    RunRecord record(run);
    std::jthread recording = record.keep_current([] { return LineCounts(); });
    JobOutcome done = JobRunner(run, job, hooks).run();
    recording = {};
    record.finish(done.result, {}, done.entries, done.errors);
    return done;
  } catch (const std::exception&) {
    outcome.errors = {current_error().at({.document = run.document().path})};
  }
  return outcome;
}

}  // namespace samovar::kettle
