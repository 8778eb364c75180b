#pragma once

#include "runner/root_run.hpp"

// One run of a document for each row of a table of parameters.
namespace samovar {

struct RowOutcome {
  size_t number = 0;  // From 1.
  std::string label;  // Its first value that is no password.
  RunStatus status = RunStatus::NotStarted;
  bool was_done = false;  // By the run that this one resumes.
  double seconds = 0;
  std::vector<Error> errors;
  std::string log_file;
};

struct SweepSettings {
  std::string table;
  std::string log_folder;  // Unset: NAME-logs for the table NAME.csv.
  size_t jobs = 0;         // How many run at once. Unset: one for each thread.
  bool resumes = false;
  std::stop_token stop;
  distributed::Cluster* cluster = nullptr;  // If set, each row is a task on Spark, and by default all wait there.
  std::function<void(const std::vector<RowOutcome>&)> on_start;
  // Called on the row's thread.
  std::function<void(const RowOutcome&)> on_row_start, on_row_end;
};

struct SweepReport {
  std::string document, log_folder;
  std::vector<RowOutcome> rows;
  Date start{};
  double seconds = 0;
  bool can_resume = false;

  size_t count(RunStatus status) const;
};

// The request's parameters serve every row, unless the row has a value of its own. Throws if it cannot start.
SweepReport run_sweep(const Session& session, const Request& request, const SweepSettings& settings);

}  // namespace samovar
