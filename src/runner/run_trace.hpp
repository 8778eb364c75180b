#pragma once

#include "runner/run_report.hpp"

namespace samovar {

// What a run tells while it goes on, kept for somebody who could not listen: a run on Spark brings it back at its end.
struct RunTrace {
  struct Line {
    Date time;
    LogLevel level = LogLevel::Basic;
    std::string subject, text;
  };
  struct Entry {
    std::string name, type, document;
    size_t depth = 0;
    Date start, end;
    bool is_true = false;
  };

  // Counts a plan that has run.
  void add(const Plan& plan);

  std::vector<Line> lines;
  std::vector<Entry> entries;
  // Of a transformation, or of all those that a job runs:
  uint64_t rows = 0;
  std::vector<std::string> files;  // Sorted.
};

}  // namespace samovar
