#pragma once

#include "runner/json_text.hpp"
#include "runner/sweep.hpp"

// The file of --report. docs/command-line.md describes it.
namespace samovar {

JsonObject report_json(const RunReport& report);
JsonObject report_json(const SweepReport& report);

// Opened before the run, so that a wrong path costs no run, and put in its place after it.
class ReportFile {
 public:
  explicit ReportFile(const std::string& path);

  void write(JsonObject report);

 private:
  std::atomic<bool> never_cancelled_ = false;
  FileSystem files_{{}, never_cancelled_};
  std::unique_ptr<ByteSink> sink_;
};

}  // namespace samovar
