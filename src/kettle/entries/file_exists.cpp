#include "kettle/entry_files.hpp"

namespace samovar::kettle {
namespace {

struct OneFile {
  FilePath file;

  static void describe(OptionSet<OneFile>& set) {
    set.add("filename", &OneFile::file).required().doc("The file or folder.");
  }
};

struct Files {
  std::vector<FileLine> files;

  static void describe(OptionSet<Files>& set) {
    set.add("files", &Files::files).tag("fields/field").doc("The files or folders.");
  }
};

bool one_exists(const OneFile& options, EntryContext& entry) {
  const std::string path = entry.path(options.file);
  const bool exists = facts_of(entry.files(), path).is_readable;
  entry.log(LogLevel::Detailed, fmt::format("\"{}\" {}", path, exists ? "exists" : "does not exist"));
  return exists;
}

bool all_exist(const Files& options, EntryContext& entry) {
  const auto missing =
      std::ranges::count_if(options.files, [&](const FileLine& line) { return !one_exists({line.path}, entry); });
  if (entry.counts_false_checks()) entry.result.errors = missing;
  return missing == 0;
}

const Entry one = define_entry("FILE_EXISTS", one_exists).doc("True if a file or folder exists and can be read.");
const Entry several = define_entry("FILES_EXIST", all_exist).doc("True if all the files exist and can be read.");

}  // namespace
}  // namespace samovar::kettle
