#include "kettle/entry_files.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  FilePath first, second;
  bool adds_result = false;

  static void describe(OptionSet<Options>& set) {
    set.add("filename1", &Options::first).required().doc("One file.");
    set.add("filename2", &Options::second).required().doc("The other.");
    set.add("add_filename_result", &Options::adds_result).doc("Adds both to the result.");
  }
};

bool run(const Options& options, EntryContext& entry) {
  const std::string first = entry.path(options.first), second = entry.path(options.second);
  const bool are_equal = have_same_bytes(entry.files(), first, second);
  if (options.adds_result) {
    entry.add_file(first);
    entry.add_file(second);
  }
  return are_equal;
}

const Entry registration = define_entry("FILE_COMPARE", run).doc("True if two files have the same bytes.");

}  // namespace
}  // namespace samovar::kettle
