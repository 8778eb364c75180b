#pragma once

#include "runner/distributed/cut.hpp"
#include "runner/distributed/file_parts.hpp"
#include "runner/distributed/transit.hpp"
#include "runner/run_trace.hpp"

// What passes between the command and its tasks. Both ends are the same build, so there is no format version.
namespace samovar::distributed {

// The documents and the settings of the command.
struct Shipment {
  std::string folder;  // The working folder.
  NamedValues documents, variables, environment;
  std::vector<std::string> path_maps;
  size_t batch_rows = 0;
};

struct StageState {
  size_t tasks = 0;
  std::vector<Share> shares;        // Of a FileSource, by task.
  std::vector<std::string> bounds;  // Of its ranges.
  // Once it has run, by task:
  std::vector<std::string> files;
  std::vector<int64_t> origin_shifts;
};

// A cut, and what its stages have done so far.
struct Division {
  Cut cut;
  std::vector<uint64_t> digests;  // By node.
  std::vector<StageState> stages;
  std::vector<std::string> origins;  // The names of the files that were read.
  std::vector<uint64_t> counts;
  bool writes_parts = false;
};

// What the tasks of one Spark job are to do.
struct Assignment {
  enum class Kind { Measure, Sample, Stage, Last };

  Kind kind = Kind::Last;
  Request request;
  LogLevel level = LogLevel::Basic;
  std::string capture;
  bool counts_bytes = false, logs_steps = false;
  std::string work_folder;  // Empty if the machines share none.
  Division division;        // Without stages, the last one is the whole document.
  size_t stage = 0;
  std::vector<Probe> probes;  // One for each task that measures.
  // For the last stage:
  std::string name;            // Of its files in the work folder.
  std::string checkpoint_key;  // Empty if it keeps no checkpoint.
  std::string unsafe_why;      // Empty if it may be repeated.
};

struct Outcome {
  RunReport report;  // Only the errors, unless it is of the last stage.
  RunTrace trace;
  std::string printed, printed_errors;

  delimited::WholeRecords measured;
  std::vector<Sample> samples;
  std::string file;
  std::vector<std::pair<size_t, std::string>> parts;  // The files that writers wrote for themselves, by node.
  std::vector<std::string> origins;
  std::vector<uint64_t> counts;
};

// For Shipment, Assignment and Outcome.
template <class Message>
void save(Message message, const std::string& path);
template <class Message>
Message restore(const std::string& path);

}  // namespace samovar::distributed
