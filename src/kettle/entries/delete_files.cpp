#include "kettle/entry_files.hpp"

namespace samovar::kettle {
namespace {

bool run(const FileLines& options, EntryContext& entry) {
  Tally tally({.kind = SuccessRule::Kind::AtLeast}, entry);
  for (const FileLine& line : options.lines(entry)) {
    tally.attempt([&] {
      const std::string path = entry.path(line.path);
      if (path == "/") throw invalid("will not delete the files of \"/\"");
      for (const std::string& file : matching_files(path, line.pattern, options.with_subfolders, entry)) {
        tally.attempt([&] { remove_file(entry.files(), file); });
      }
    });
  }
  return entry.result.errors == 0;
}

const Entry registration =
    define_entry("DELETE_FILES", run).doc("Deletes files. One that is missing is no error, and folders stay.");

}  // namespace
}  // namespace samovar::kettle
