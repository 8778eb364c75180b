#pragma once

#include "kettle/file_list.hpp"

// The tab "Error handling" of Text file input.
namespace samovar::kettle {

struct IgnoredErrors {
  bool is_on = false, skips_lines = false, skips_bad_files = false;
  std::string count, fields, text, file_field, reason_field;
  FilePath line_folder, missing_folder;
  std::string line_extension, missing_extension;
  static void describe(OptionSet<IgnoredErrors>& set);
};

ListRules list_rules(const StepContext& step, const IgnoredErrors& options);

// The rows of a reading stage and those that it fails. The fields about errors replace the one at `place`, which holds
// the file's path.
Stream with_errors_ignored(StepContext& step, const IgnoredErrors& options, const Stream& rows, ColumnIndex place);

// Sends FileStreams::bad_files to the error hop.
void reject_bad_files(StepContext& step, const IgnoredErrors& options, const Stream& bad_files);

}  // namespace samovar::kettle
