#include "kettle/entry_files.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  FilePath file;
  bool fails_if_missing = false;

  static void describe(OptionSet<Options>& set) {
    set.add("filename", &Options::file).required().doc("The file.");
    set.add("fail_if_file_not_exists", &Options::fails_if_missing).doc("Is false if it does not exist.");
  }
};

bool run(const Options& options, EntryContext& entry) {
  const std::string path = entry.path(options.file);
  if (options.fails_if_missing && !entry.files().exists(path)) {
    entry.log(LogLevel::Error, fmt::format("\"{}\" does not exist", path));
    return false;
  }
  remove_file(entry.files(), path);
  return true;
}

const Entry registration = define_entry("DELETE_FILE", run).doc("Deletes a file.");

}  // namespace
}  // namespace samovar::kettle
