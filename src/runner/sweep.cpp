#include "runner/sweep.hpp"

#include <algorithm>
#include <filesystem>
#include <thread>

#include "base/strings.hpp"
#include "connect/file_operations.hpp"
#include "kettle/log_lines.hpp"
#include "kettle/misspelt_parameter.hpp"
#include "runner/parameter_table.hpp"
#include "runner/resume_state.hpp"
#include "runner/run_trace.hpp"

namespace samovar {
namespace {

bool is_secret(const std::string& name) {
  const std::string folded = fold_case(name);
  return std::ranges::any_of(
      std::array{"pass", "pwd", "secret", "token", "key", "credential", "auth", "url", "dsn", "密码", "密碼"},
      [&](const char* word) { return folded.find(word) != std::string::npos; });
}

std::string label_of(const NamedValues& row) {
  const auto shown = std::ranges::find_if(row, [](const auto& cell) { return !is_secret(cell.first); });
  return shown == row.end() ? "" : shown->second;
}

// `007-H4101.log`
std::string log_name(const RowOutcome& row, size_t rows) {
  constexpr size_t longest_label = 60;
  std::string name = fmt::format("{:0{}}-", row.number, std::to_string(rows).size());
  for (std::string_view rest = row.label; !rest.empty() && name.size() < longest_label;) {
    const char32_t c = take_code_point(rest);
    append_utf8(name, c > 0xA0 || (c < 0x80 && (std::isalnum(static_cast<int>(c)) != 0 || c == '-')) ? c : '_');
  }
  if (row.label.empty()) name.pop_back();
  return name + ".log";
}

Request request_for(Request request, const NamedValues& row) {
  for (const auto& [name, value] : row) {
    const bool is_common = std::ranges::count(request.parameters, name, &NamedValues::value_type::first) > 0;
    if (!value.empty() || !is_common) request.parameters.emplace_back(name, value);
  }
  return request;
}

std::vector<std::string> declared_names(const BoundDocument& document) {
  std::vector<std::string> names;
  for (const kettle::Parameter& declared : kettle::declared_parameters(document.source()))
    names.push_back(declared.name);
  return names;
}

void run_row(const Session& session, Request request, const SweepSettings& settings, ResumeState& state,
             RowOutcome& row) {
  try {
    const LogLevel level = std::max(kettle::level_of(session.resources().log), LogLevel::Basic);
    kettle::LogFile file(row.log_file, settings.resumes, level, nullptr);
    request.log = &file.log();
    const auto write_lines = [&](const RunTrace& trace) {
      for (const RunTrace::Line& line : trace.lines) file.write_at(line.time, line.level, line.subject, line.text);
    };
    RunReport report = run_document(session, request,
                                    {.logs_steps = true,
                                     .stop = settings.stop,
                                     .sweep = &state,
                                     .row = row.number - 1,
                                     .cluster = settings.cluster,
                                     .on_trace = write_lines});
    if (report.status == RunStatus::Succeeded) state.mark_done(row.number - 1);
    // A job has logged the errors of its entries.
    if (report.entries.empty()) {
      for (const Error& error : report.errors) file.log().write(LogLevel::Error, "samovar", error.describe());
    }
    file.log().write(LogLevel::Minimal, "samovar", fmt::format("{} {}", report.document, status_name(report.status)));
    row.status = report.status == RunStatus::NotStarted ? RunStatus::Failed : report.status;
    row.seconds = report.seconds;
    row.errors = std::move(report.errors);
    file.close();
  } catch (...) {
    row.status = RunStatus::Failed;
    row.errors.push_back(current_error());
  }
}

}  // namespace

size_t SweepReport::count(RunStatus status) const { return std::ranges::count(rows, status, &RowOutcome::status); }

SweepReport run_sweep(const Session& session, const Request& request, const SweepSettings& settings) {
  const auto start = std::chrono::steady_clock::now();
  const BoundDocument bare(session, request);
  if (!bare.is_loaded()) throw Error(bare.problems().front());
  const std::vector<NamedValues> table =
      read_parameter_table(settings.table, declared_names(bare), session.resources());
  const BoundDocument first(session, request_for(request, table.front()));
  if (const kettle::DocumentRun* run = first.kettle_run()) kettle::refuse_misspelt(run->invocation().parameters, *run);
  ResumeState state(session, request, first, table, settings.resumes);

  SweepReport report{first.path(), settings.log_folder, {}, kettle::current_time()};
  if (report.log_folder.empty()) report.log_folder = std::filesystem::path(settings.table).stem().string() + "-logs";
  create_folder(report.log_folder);
  for (size_t i = 0; i < table.size(); ++i) {
    RowOutcome& row = report.rows.emplace_back(
        RowOutcome{.number = i + 1, .label = label_of(table[i]), .was_done = state.was_done(i)});
    row.log_file = std::filesystem::path(report.log_folder) / log_name(row, table.size());
    if (row.was_done) row.status = RunStatus::Succeeded;
  }
  settings.on_start(report.rows);

  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = 0; (i = next++) < table.size() && !settings.stop.stop_requested();) {
      RowOutcome& row = report.rows[i];
      if (row.was_done) continue;
      settings.on_row_start(row);
      run_row(session, request_for(request, table[i]), settings, state, row);
      settings.on_row_end(row);
    }
  };
  constexpr size_t usual_spark_jobs = 256;
  const size_t usual_jobs = settings.cluster != nullptr ? usual_spark_jobs : session.resources().threads;
  std::vector<std::jthread> workers(std::min(table.size(), settings.jobs > 0 ? settings.jobs : usual_jobs));
  for (std::jthread& worker : workers) worker = std::jthread(work);
  workers.clear();

  if (report.count(RunStatus::Succeeded) == table.size()) state.remove();
  report.can_resume = state.is_kept();
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return report;
}

}  // namespace samovar
