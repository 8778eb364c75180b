#include "cli/tracking_log.hpp"

#include <fmt/chrono.h>

#include <utility>

#include "cli/summary.hpp"

namespace samovar::cli {
namespace {

void add_node(std::vector<std::string>& lines, const StepCounts& node, const RunReport& report) {
  lines.push_back(
      fmt::format("{:<23}{:<15}", node.name.size() < 23 ? node.name : node.name + ' ', node_status(node, report)));
  const double seconds = seconds_of(node, report);
  const auto rate = [seconds](uint64_t amount) {
    return seconds > 0 ? static_cast<uint64_t>(static_cast<double>(amount) / seconds) : 0;
  };
  std::string_view start = " %cpu:..";
  for (const auto* ports : {&node.inputs, &node.outputs}) {
    for (const StepCounts::Port& port : *ports) {
      lines.push_back(fmt::format("{:<10}{:>28}{:<4} {:>9} {:>11} {:>6} {:>7}", std::exchange(start, ""),
                                  ports == &node.inputs ? "In:" : "Out:", port.number, port.rows, port.bytes >> 10,
                                  rate(port.rows), rate(port.bytes) >> 10));
    }
  }
}

}  // namespace

void write_tracking_log(Log& log, const RunReport& report) {
  if (report.phases.empty()) return;
  std::vector<std::string> lines;
  for (const PhaseOutcome& phase : report.phases) {
    lines.insert(
        lines.end(),
        {fmt::format("----------------------** Final tracking Log for phase [{}] **---------------------",
                     phase.number),
         fmt::format("Time: {:%d/%m/%y %H:%M:%S}", fmt::localtime(std::time(nullptr))),
         "Node                   Status     Port      #Records         #KB  Rec/s    KB/s", std::string(82, '-')});
    for (const StepCounts& node : report.steps) {
      if (node.phase == phase.number) add_node(lines, node, report);
    }
    lines.emplace_back("---------------------------------** End of Log **--------------------------------");
  }
  lines.insert(lines.end(), {"-----------------------** Summary of Phases execution **---------------------",
                             "Phase#            Finished Status         RunTime(sec)    MemoryAllocation(KB)"});
  for (const PhaseOutcome& phase : report.phases) {
    lines.push_back(fmt::format("{:<18}{:<24}{:>12}{:>18}", phase.number, phase.succeeded ? "FINISHED_OK" : "ERROR",
                                std::chrono::duration_cast<std::chrono::seconds>(phase.end - phase.start).count(),
                                "-"));
  }
  lines.emplace_back("------------------------------** End of Summary **---------------------------");
  for (const std::string& line : lines) log.write(LogLevel::Basic, "WatchDog", line);
  log.write(LogLevel::Basic, "main",
            fmt::format("WatchDog thread finished - total execution time: {:.0f} (sec)", report.seconds));
  if (report.status == RunStatus::Succeeded)
    log.write(LogLevel::Basic, "main", "Graph execution finished successfully");
}

}  // namespace samovar::cli
