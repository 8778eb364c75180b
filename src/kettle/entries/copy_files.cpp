#include "kettle/entry_files.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  Transfers transfers;
  bool with_empty_folders = false, overwrites = false, removes_source = false;

  static void describe(OptionSet<Options>& set) {
    set.add("transfers", &Options::transfers).tag(".");
    set.add("copy_empty_folders", &Options::with_empty_folders)
        .doc("Copies empty subfolders too, if there is no pattern.");
    set.add("overwrite_files", &Options::overwrites).doc("Replaces files that exist. Otherwise they are skipped.");
    set.add("remove_source_files", &Options::removes_source).doc("Deletes each file that was copied.");
  }
};

void copy_line(const TransferLine& line, const Options& options, EntryContext& entry) {
  for (const auto& [from, to, is_folder] : options.transfers.pairs(line, options.with_empty_folders, entry)) {
    entry.throw_if_stopped();
    if (is_folder) {
      create_folder(entry.files(), to);
    } else if (options.overwrites || !entry.files().exists(to)) {
      copy_file(entry.files(), from, to);
      if (options.removes_source) remove_file(entry.files(), from);
      if (options.transfers.adds_result) entry.add_file(to);
    }
  }
}

bool run(const Options& options, EntryContext& entry) {
  Tally tally({.kind = SuccessRule::Kind::AtLeast}, entry);
  for (const TransferLine& line : options.transfers.lines(entry))
    tally.attempt([&] { copy_line(line, options, entry); });
  return entry.result.errors == 0;
}

const Entry registration = define_entry("COPY_FILES", run).doc("Copies files.");

}  // namespace
}  // namespace samovar::kettle
