#pragma once

#include "kettle/document_run.hpp"
#include "kettle/entry_counts.hpp"

namespace samovar::kettle {

// What is left of a job: the entries that failed or have yet to end, each with the result that it gets.
struct Checkpoint {
  struct Task {
    size_t entry;  // Its position in the file.
    Result previous;
  };

  std::vector<Task> tasks;
  NamedValues variables, system_variables;  // Those that the job has set.
};

struct JobHooks {
  std::optional<Checkpoint> resume;  // Instead of START.
  // Called after each entry, and never by two threads at once.
  std::function<void(Checkpoint)> save;
};

struct JobOutcome {
  Result result;
  std::vector<Error> errors;  // Why the result has errors, or the job did not start.
  std::vector<EntryCounts> entries;
  bool has_started = false;
};

// Errors that keep it from starting are not logged; all others are.
JobOutcome run_job(DocumentRun& run, const JobHooks& hooks = {});

}  // namespace samovar::kettle
