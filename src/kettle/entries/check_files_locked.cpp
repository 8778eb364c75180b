#include "kettle/entry_files.hpp"

namespace samovar::kettle {
namespace {

bool run(const FileLines& options, EntryContext& entry) {
  for (const FileLine& line : options.lines(entry)) {
    for (const std::string& file :
         matching_files(entry.path(line.path), line.pattern, options.with_subfolders, entry)) {
      if (is_locked(file)) throw environment("\"{}\" is locked", file);
    }
  }
  return true;
}

const Entry registration = define_entry("CHECK_FILES_LOCKED", run)
                               .doc("True unless another process holds a `flock` or `fcntl` lock on one of the files.");

}  // namespace
}  // namespace samovar::kettle
