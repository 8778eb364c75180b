#include "kettle/entry_log.hpp"

#include "connect/file_operations.hpp"
#include "kettle/log_lines.hpp"
#include "kettle/name_stamp.hpp"

namespace samovar::kettle {

void EntryLogOptions::describe(OptionSet<EntryLogOptions>& set) {
  using T = EntryLogOptions;
  set.add("set_logfile", &T::is_on).doc("Also writes its log to a file, which joins the result's files.");
  set.add("logfile", &T::file).doc("That file, without its extension.");
  set.add("logext", &T::extension).variables().doc("Its extension.");
  set.add("add_date", &T::adds_date).doc("Adds `_yyyyMMdd` to its name.");
  set.add("add_time", &T::adds_time).doc("Adds `_HHmmss` to its name.");
  set.add("set_append_logfile", &T::appends).doc("Appends to it.");
  set.add("create_parent_folder", &T::creates_folder).doc("Creates its folder.");
  set.add("loglevel", &T::level, log_level_names()).lenient().doc("How much goes into it.");
}

const Choices<LogLevel>& log_level_names() {
  static const Choices<LogLevel> names = {{"Nothing", LogLevel::Nothing},   {"Error", LogLevel::Error},
                                          {"Minimal", LogLevel::Minimal},   {"Basic", LogLevel::Basic},
                                          {"Detailed", LogLevel::Detailed}, {"Debug", LogLevel::Debug},
                                          {"Rowlevel", LogLevel::Rowlevel}};
  return names;
}

void with_entry_log(const EntryLogOptions& options, EntryContext& entry, const std::function<void(Log&)>& work) {
  if (!options.is_on) return work(entry.log());
  FilePath name = options.file;
  if (options.adds_date) name.text += date_text(current_time(), "_yyyyMMdd", entry.settings());
  if (options.adds_time) name.text += date_text(current_time(), "_HHmmss", entry.settings());
  if (!options.extension.empty()) name.text += "." + options.extension;
  const std::string path = entry.path(name);
  if (options.creates_folder) create_folder(folder_of(path));
  LogFile file(path, options.appends, options.level, &entry.log());
  entry.add_file(path, ResultFile::Kind::Log);
  work(file.log());
  file.close();
}

std::vector<std::string> listed_arguments(const EntryContext& entry) {
  std::vector<std::string> arguments;
  while (true) {
    const std::string& text = entry.element().text_at(fmt::format("argument{}", arguments.size()));
    if (text.empty()) return arguments;
    arguments.push_back(entry.expand(text));
  }
}

void for_each_result_row(EntryContext& entry, const std::function<void(const ResultRow&)>& work) {
  const ResultRows rows = entry.result.rows;
  rows.for_each([&](const ResultRow& row) {
    entry.throw_if_stopped();
    work(row);
    return entry.result.errors == 0;
  });
}

}  // namespace samovar::kettle
