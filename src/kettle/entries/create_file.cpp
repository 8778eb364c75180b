#include "kettle/entry.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  FilePath file;
  bool fails_if_there = false, adds_result = false;

  static void describe(OptionSet<Options>& set) {
    set.add("filename", &Options::file).required().doc("The file. Its folder is created too.");
    set.add("fail_if_file_exists", &Options::fails_if_there).doc("Is false if it exists.");
    set.add("add_filename_result", &Options::adds_result).doc("Adds it to the result.");
  }
};

bool run(const Options& options, EntryContext& entry) {
  const std::string path = entry.path(options.file);
  const bool exists = entry.files().exists(path);
  if (!exists) entry.files().create(path, {.append = true, .create_folder = true})->close();
  if (options.adds_result) entry.add_file(path);
  if (!exists || !options.fails_if_there) return true;
  entry.log(LogLevel::Error, fmt::format("\"{}\" exists already", path));
  return false;
}

const Entry registration = define_entry("CREATE_FILE", run).doc("Creates an empty file, unless it exists.");

}  // namespace
}  // namespace samovar::kettle
