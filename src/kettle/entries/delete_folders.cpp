#include "kettle/entry_files.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  FileLines folders;
  SuccessRule rule;

  static void describe(OptionSet<Options>& set) {
    set.add("folders", &Options::folders).tag(".");
    set.add("rule", &Options::rule).tag(".");
  }
};

bool run(const Options& options, EntryContext& entry) {
  Tally tally(options.rule, entry);
  for (const FileLine& line : options.folders.lines(entry)) {
    tally.done += tally.attempt([&] {
      const std::string path = entry.path(line.path);
      if (!entry.files().exists(path)) return;
      if (!entry.files().is_folder(path)) throw invalid("\"{}\" is not a folder", path);
      remove_folder(entry.files(), path);
    });
  }
  entry.result.lines.deleted = tally.done;
  return tally.is_success();
}

const Entry registration =
    define_entry("DELETE_FOLDERS", run).doc("Deletes folders with all that they hold, whatever the pattern.");

}  // namespace
}  // namespace samovar::kettle
