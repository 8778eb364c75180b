#pragma once

#include <cstdint>
#include <string>

#include "kettle/result.hpp"

namespace samovar::kettle {

// What one entry of a job did, over all the times that it ran.
struct EntryCounts {
  std::string name, type;
  uint64_t runs = 0, failures = 0;  // A failure is a run that ended with errors.
  bool is_true = false;             // Its last result.
  double seconds = 0;
  // More of that result.
  LineCounts lines;
  int64_t errors = 0;
  size_t result_rows = 0, result_files = 0;
};

}  // namespace samovar::kettle
