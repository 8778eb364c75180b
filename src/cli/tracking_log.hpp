#pragma once

#include "runner/run_report.hpp"

namespace samovar::cli {

// The final table of each phase and the summary of phases, laid out as Clover 2.3 does, for scripts that read them.
void write_tracking_log(Log& log, const RunReport& report);

}  // namespace samovar::cli
