#pragma once

#include "runner/exchange.hpp"
#include "runner/run_report.hpp"

namespace samovar {

class ResumeState;
struct RunTrace;
namespace distributed {
class Cluster;
}

// Of a job. Without a path it keeps no checkpoint.
struct CheckpointPlace {
  std::string path, key;
};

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

  distributed::Cluster* cluster = nullptr;        // If set, it runs on Spark.
  std::function<void(const RunTrace&)> on_trace;  // Takes what that brings back. Otherwise the log gets its lines.
  // For a task there: where a job keeps its checkpoint, and a change to the finished plan.
  std::optional<CheckpointPlace> checkpoint;
  std::function<void(Plan&)> adapt;
  bool is_cut = false;
};

// Adds what the settings ask for to a plan, and finishes it for cutting into stages.
void finish_for_cut(BoundDocument& document, const RunSettings& settings);

// Runs any document. Never throws for its faults or failures; they are in the report.
RunReport run_document(const Session& session, const Request& request, const RunSettings& settings);

}  // namespace samovar
