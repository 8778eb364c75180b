#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace samovar {

struct SparkOptions {
  std::string master;                 // Empty: that of Spark's own settings.
  std::vector<std::string> settings;  // NAME=VALUE, for spark-submit.
  std::string work_folder;            // Unset: that of the first output, or the working one. May be no_work_folder.
  uint64_t part_bytes = uint64_t{128} << 20;
  bool writes_parts = false;
  bool is_repeatable = false;  // The user's word that a task may run twice.
};

// The machines share no files.
constexpr std::string_view no_work_folder = "none";

}  // namespace samovar
