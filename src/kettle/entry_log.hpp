#pragma once

#include "kettle/entry.hpp"

// What the entries that run a transformation, a job or a script have in common.
namespace samovar::kettle {

struct EntryLogOptions {
  bool is_on = false, appends = false, adds_date = false, adds_time = false, creates_folder = false;
  FilePath file;
  std::string extension;
  LogLevel level = LogLevel::Basic;

  static void describe(OptionSet<EntryLogOptions>& set);
};

const Choices<LogLevel>& log_level_names();

// Calls `work` with the log to use. The entry's own log file, if it has one, joins the result's files.
void with_entry_log(const EntryLogOptions& options, EntryContext& entry, const std::function<void(Log&)>& work);

// `argument0`, `argument1` and so on, with variables replaced.
std::vector<std::string> listed_arguments(const EntryContext& entry);

// Calls `work` for each of the entry's result rows, until there is an error.
void for_each_result_row(EntryContext& entry, const std::function<void(const ResultRow&)>& work);

}  // namespace samovar::kettle
