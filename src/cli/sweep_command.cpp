#include <algorithm>

#include "base/stop_signals.hpp"
#include "base/terminal.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/summary.hpp"
#include "cli/table.hpp"
#include "runner/distributed/cluster.hpp"
#include "runner/report_file.hpp"
#include "runner/sweep.hpp"

namespace samovar::cli {
namespace {

constexpr size_t widest_label = 32, widest_cause = 160;

// How far the sweep is. Thread-safe.
class Tally {
 public:
  void start(const std::vector<RowOutcome>& rows) { total_ = std::ranges::count(rows, false, &RowOutcome::was_done); }
  void start_row() { ++started_; }

  // `[3/100] row 3 H4101 succeeded in 1.25 s`
  std::string end_row(const RowOutcome& row) {
    if (row.status != RunStatus::Succeeded) ++failed_;
    return fmt::format("[{}/{}] row {} {} {} {} {}\n", ++ended_, total_.load(), row.number,
                       fitted(row.label, widest_label), status_name(row.status),
                       row.status == RunStatus::Succeeded ? "in" : "after", duration_text(row.seconds));
  }

  std::string progress_line() const {
    const size_t ended = ended_, total = total_;
    std::string line =
        fmt::format("{} of {} done  {} running  {} failed", ended, total, started_ - ended, failed_.load());
    if (ended == 0) return line;
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    return fmt::format("{}  {} left", line,
                       duration_text(seconds * static_cast<double>(total - ended) / static_cast<double>(ended)));
  }

 private:
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::atomic<size_t> total_ = 0, started_ = 0, ended_ = 0, failed_ = 0;
};

std::string cause_of(const RowOutcome& row) {
  if (row.errors.empty()) return {};
  Error error = row.errors.front();
  error.place.document = base_name(error.place.document);
  const std::string text = error.describe();
  return text.substr(0, text.find('\n'));
}

std::string outcome_table(const SweepReport& report, bool only_failures) {
  constexpr auto left = Table::Align::Left;
  Table table({{"Row"}, {"Name", left, widest_label}, {"Outcome", left}, {"Time"}, {"Cause", left, widest_cause}});
  for (const RowOutcome& row : report.rows) {
    if (only_failures && row.status == RunStatus::Succeeded) continue;
    const bool has_run = !row.was_done && row.status != RunStatus::NotStarted;
    table.add({std::to_string(row.number), row.label,
               row.was_done ? "done before" : std::string(status_name(row.status)),
               has_run ? duration_text(row.seconds) : "-", cause_of(row)});
  }
  return '\n' + table.text() + '\n';
}

std::string conclusion(const SweepReport& report) {
  return fmt::format("{} of {} succeeded, in {}. The logs are in {}.\n{}", grouped(report.count(RunStatus::Succeeded)),
                     counted(report.rows.size(), "row"), duration_text(report.seconds), report.log_folder,
                     report.can_resume ? "Add --resume to repeat only the other rows.\n" : "");
}

}  // namespace

int sweep_command(const Arguments& arguments) {
  const StopSignals signals;
  Console console(arguments.level);
  const Log& log = console.log();
  const Session session(arguments.session, console.log());
  std::optional<ReportFile> report_file;
  if (!arguments.report.empty()) report_file.emplace(arguments.report);

  distributed::Cluster cluster(session, arguments.spark);
  Tally tally;
  const auto start = [&](const std::vector<RowOutcome>& rows) {
    if (arguments.uses_spark) cluster.connect(signals.token());
    tally.start(rows);
  };
  std::jthread progress_display = console.show_progress([&] { return tally.progress_line(); });
  const SweepReport report = run_sweep(session, request_of(arguments, session),
                                       {.table = arguments.table,
                                        .log_folder = arguments.log_folder,
                                        .jobs = arguments.jobs,
                                        .resumes = arguments.resumes,
                                        .stop = signals.token(),
                                        .cluster = arguments.uses_spark ? &cluster : nullptr,
                                        .on_start = start,
                                        .on_row_start = [&](const RowOutcome&) { tally.start_row(); },
                                        .on_row_end =
                                            [&](const RowOutcome& row) {
                                              const std::string line = tally.end_row(row);
                                              if (log.shows(LogLevel::Basic)) console.write(line);
                                            }});
  progress_display = {};

  const bool has_succeeded = report.count(RunStatus::Succeeded) == report.rows.size();
  if (log.shows(has_succeeded ? LogLevel::Basic : LogLevel::Error))
    console.write(outcome_table(report, !log.shows(LogLevel::Basic)));
  if (log.shows(LogLevel::Minimal)) console.write(conclusion(report));
  if (report_file) report_file->write(report_json(report));
  if (has_succeeded) return 0;
  return signals.exit_code() != 0 ? signals.exit_code() : exit_failure;
}

}  // namespace samovar::cli
