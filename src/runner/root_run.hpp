#pragma once

#include "runner/exchange.hpp"
#include "runner/run_report.hpp"

namespace samovar {

class ResumeState;

struct RunSettings {
  std::string capture;        // A folder for the rows of each stream.
  bool counts_bytes = false;  // On the ports of a graph. Every field is then built.
  bool logs_steps = false;    // Kettle's lines for the start of a transformation and the end of each step.
  std::stop_token stop;
  Progress* progress = nullptr;
  bool resumes = false;          // A job goes on from where it failed.
  ResumeState* sweep = nullptr;  // With the row, for one run of many.
  size_t row = 0;
  std::vector<StepPath> emits;
};

// Runs any document. Never throws for its faults or failures; they are in the report.
RunReport run_document(const Session& session, const Request& request, const RunSettings& settings);

}  // namespace samovar
