#pragma once

#include "kettle/file_list.hpp"

// The tab "Error handling" of Text file input.
namespace samovar::kettle {

struct IgnoredErrors {
  bool is_on = false, skips_lines = false, skips_bad_files = false;
  std::string count, fields, text, file_field, reason_field;
  FilePath line_folder, missing_folder;
  std::string line_extension, missing_extension;
  int first_line = 0;  // Its number in the lists of bad lines.

  static void describe(OptionSet<IgnoredErrors>& set);
  // Those that Excel input has too.
  template <class Derived>
  static void describe_common(OptionSet<Derived>& set) {
    using Self = IgnoredErrors;
    set.add("error_ignored", &Self::is_on).doc("A value that cannot be read is null, and a missing file is no error.");
    set.add("error_line_skipped", &Self::skips_lines).doc("Leaves out the rows with such a value.");
    set.add("line_number_files_destination_directory", &Self::line_folder)
        .doc("Folder for lists of the numbers of bad lines.");
    set.add("line_number_files_extension", &Self::line_extension).doc("Extension of those lists.");
    set.add("error_line_files_destination_directory", &Self::missing_folder).doc("Folder for notes on missing files.");
    set.add("error_line_files_extension", &Self::missing_extension).doc("Extension of those notes.");
  }
};

ListRules list_rules(const StepContext& step, const IgnoredErrors& options);

// The rows of a reading stage and those that it fails. The fields about errors replace the one at `place`, which holds
// the file's path.
Stream with_errors_ignored(StepContext& step, const IgnoredErrors& options, const Stream& rows, ColumnIndex place);

// Counts the rows from 1 again, in the field at `place`.
Stream renumbered(StepContext& step, const Stream& rows, ColumnIndex place);

// Sends FileStreams::bad_files to the error hop.
void reject_bad_files(StepContext& step, const IgnoredErrors& options, const Stream& bad_files);

}  // namespace samovar::kettle
