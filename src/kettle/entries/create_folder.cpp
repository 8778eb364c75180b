#include "kettle/entry_files.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  FilePath folder;
  bool fails_if_there = false;

  static void describe(OptionSet<Options>& set) {
    set.add("foldername", &Options::folder).required().doc("The folder.");
    set.add("fail_of_folder_exists", &Options::fails_if_there).doc("Is false if it exists.");
  }
};

bool run(const Options& options, EntryContext& entry) {
  const std::string path = entry.path(options.folder);
  if (!entry.files().exists(path)) {
    create_folder(entry.files(), path);
  } else if (options.fails_if_there) {
    entry.log(LogLevel::Error, fmt::format("\"{}\" exists already", path));
    return false;
  }
  return true;
}

const Entry registration = define_entry("CREATE_FOLDER", run).doc("Creates a folder, and those above it.");

}  // namespace
}  // namespace samovar::kettle
