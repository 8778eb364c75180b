#pragma once

#include "runner/run_report.hpp"

namespace samovar::cli {

// The tables that end a run: of steps, of job entries, or of nodes and phases.
std::string summary_tables(const RunReport& report);

std::string error_lines(const std::vector<Error>& errors);

// `orders.ktr succeeded in 12 ms.`
std::string closing_line(const RunReport& report);
// As Clover words it: FINISHED_OK, ERROR, ABORTED or READY.
std::string node_status(const StepCounts& node, const RunReport& report);

}  // namespace samovar::cli
