#pragma once

#include "document/options.hpp"
#include "kettle/result.hpp"

namespace samovar::kettle {

// The row that an executor emits about each run of its child. A field without a name is left out.
struct ExecutionResults {
  StepName target;
  std::string time, result, errors, read, written, input, output, rejected, updated, deleted, files_retrieved,
      exit_status, log_text, log_channel;

  static void describe(OptionSet<ExecutionResults>& set);
  Schema schema() const;
  Batch row(const Result& outcome, int64_t millis) const;
};

}  // namespace samovar::kettle
