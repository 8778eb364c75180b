#include "kettle/entry_files.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  FilePath folder;
  bool with_subfolders = false, uses_pattern = false;
  std::string pattern;

  static void describe(OptionSet<Options>& set) {
    set.add("foldername", &Options::folder).required().doc("The folder.");
    set.add("include_subfolders", &Options::with_subfolders).doc("Looks in subfolders too.");
    set.add("specify_wildcard", &Options::uses_pattern).doc("Counts only the files that `wildcard` matches.");
    set.add("wildcard", &Options::pattern).variables().doc("Regular expression for their names.");
  }
};

bool run(const Options& options, EntryContext& entry) {
  const std::string folder = entry.path(options.folder);
  prepare_folder(folder, false, entry);
  const bool is_empty =
      matching_files(folder, options.uses_pattern ? options.pattern : "", options.with_subfolders, entry).empty();
  if (!is_empty && entry.counts_false_checks()) entry.result.errors = 1;
  return is_empty;
}

const Entry registration = define_entry("FOLDER_IS_EMPTY", run).doc("True if a folder holds no files.");

}  // namespace
}  // namespace samovar::kettle
