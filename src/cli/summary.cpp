#include "cli/summary.hpp"

#include <algorithm>

#include "cli/table.hpp"

namespace samovar::cli {
namespace {

constexpr auto left = Table::Align::Left;
constexpr size_t widest_name = 48;

std::string rate(double amount, double seconds) { return amount > 0 && seconds > 0 ? brief(amount / seconds) : "-"; }

// The copies of a step share a line.
std::vector<StepCounts> without_copies(const std::vector<StepCounts>& steps) {
  std::vector<StepCounts> merged;
  for (const StepCounts& step : steps) {
    const auto first = step.copy == 0 ? merged.end() : std::ranges::find(merged, step.name, &StepCounts::name);
    if (first == merged.end()) {
      merged.push_back(step);
      continue;
    }
    for (const auto count : {&StepCounts::read, &StepCounts::written, &StepCounts::rejected, &StepCounts::input,
                             &StepCounts::output, &StepCounts::updated}) {
      (*first).*count += step.*count;
    }
    first->copy = step.copy;
    first->last_active = std::max(first->last_active, step.last_active);
  }
  return merged;
}

std::string step_table(const RunReport& report) {
  Table table({{"Step", left, widest_name},
               {"Read"},
               {"Written"},
               {"Input"},
               {"Output"},
               {"Updated"},
               {"Rejected"},
               {"Time"},
               {"Rows/s"}});
  for (const StepCounts& step : without_copies(report.steps)) {
    const double seconds = seconds_of(step, report);
    const uint64_t most = std::max({step.read, step.written, step.input, step.output});
    table.add({step.copy == 0 ? step.name : fmt::format("{} (x{})", step.name, step.copy + 1), grouped(step.read),
               grouped(step.written), grouped(step.input), grouped(step.output), grouped(step.updated),
               grouped(step.rejected), duration_text(seconds), rate(static_cast<double>(most), seconds)});
  }
  return table.text();
}

std::string entry_table(const RunReport& report) {
  Table table({{"Entry", left, widest_name}, {"Type", left}, {"Runs"}, {"Failed"}, {"Result", left}, {"Time"}});
  for (const kettle::EntryCounts& entry : report.entries) {
    table.add({entry.name, entry.type, grouped(entry.runs), grouped(entry.failures), entry.is_true ? "true" : "false",
               duration_text(entry.seconds)});
  }
  return table.text();
}

std::string node_table(const RunReport& report) {
  Table table(
      {{"Node", left, widest_name}, {"Phase"}, {"Status", left}, {"Port"}, {"#Records"}, {"#KB"}, {"Rec/s"}, {"KB/s"}});
  for (const StepCounts& node : report.steps) {
    const double seconds = seconds_of(node, report);
    std::vector<std::string> head = {node.name, std::to_string(node.phase), node_status(node, report)};
    if (node.inputs.empty() && node.outputs.empty()) table.add(head);
    for (const auto* ports : {&node.inputs, &node.outputs}) {
      for (const StepCounts::Port& port : *ports) {
        table.add({head[0], head[1], head[2], fmt::format("{}:{}", ports == &node.inputs ? "In" : "Out", port.number),
                   grouped(port.rows), grouped(port.bytes >> 10), rate(static_cast<double>(port.rows), seconds),
                   rate(static_cast<double>(port.bytes) / 1024, seconds)});
        head = {"", "", ""};
      }
    }
  }
  return table.text();
}

std::string phase_table(const RunReport& report) {
  Table table({{"Phase"}, {"Status", left}, {"Time"}});
  for (const PhaseOutcome& phase : report.phases) {
    table.add({std::to_string(phase.number), phase.succeeded ? "FINISHED_OK" : "ERROR",
               duration_text(std::chrono::duration<double>(phase.end - phase.start).count())});
  }
  return table.text();
}

}  // namespace

std::string node_status(const StepCounts& node, const RunReport& report) {
  const auto phase = std::ranges::find(report.phases, node.phase, &PhaseOutcome::number);
  if (phase == report.phases.end()) return "READY";
  if (phase->succeeded) return "FINISHED_OK";
  return report.errors.front().place.step == node.name ? "ERROR" : "ABORTED";
}

std::string summary_tables(const RunReport& report) {
  if (!report.entries.empty()) return '\n' + entry_table(report) + '\n';
  if (report.steps.empty()) return {};
  return (report.dialect == Dialect::Clover ? node_table(report) + '\n' + phase_table(report) : step_table(report)) +
         '\n';
}

std::string error_lines(const std::vector<Error>& errors) {
  std::string text;
  for (const Error& error : errors) text += fmt::format("error: {}\n", error.describe());
  return text;
}

std::string closing_line(const RunReport& report) {
  if (report.status == RunStatus::NotStarted) return fmt::format("{} did not start.\n", report.document);
  return fmt::format("{} {} {} {}.{}\n", report.document, status_name(report.status),
                     report.status == RunStatus::Succeeded ? "in" : "after", duration_text(report.seconds),
                     report.can_resume ? " Add --resume to go on from there." : "");
}

}  // namespace samovar::cli
