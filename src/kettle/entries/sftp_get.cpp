#include "kettle/transfer_entry.hpp"

namespace samovar::kettle {
namespace {

struct Options : Account, SshSettings {
  std::string folder, pattern;
  FilePath target;
  bool removes = false, adds_result = true, creates_target = false, from_rows = false;
  static void describe(OptionSet<Options>& set) {
    SshSettings::describe(set);
    set.add("sftpdirectory", &Options::folder).variables().doc("Folder on the server.");
    set.add("wildcard", &Options::pattern).variables().doc("Regular expression for the names of the files.");
    set.add("copyprevious", &Options::from_rows).doc("Takes a name from each result row instead.");
    set.add("targetdirectory", &Options::target).required().doc("Folder to put them in.");
    set.add("createtargetfolder", &Options::creates_target).doc("Makes it if it is missing.");
    set.add("remove", &Options::removes).doc("Deletes each file from the server once it is here.");
    set.add("isaddresult", &Options::adds_result).doc("Adds the new files to the result.");
  }
};

bool run(const Options& options, EntryContext& entry) {
  if (options.from_rows && entry.result.rows.empty()) return true;
  const std::string target = entry.path(options.target);
  prepare_folder(target, options.creates_target, entry);
  const auto server = remote::sftp_server(ssh_login(options, options, caller_of(entry)));
  const std::string folder = server_folder(*server, options.folder);
  entry.result.lines.files_retrieved = 0;
  for (const std::string& name : chosen_files(*server, folder, options.pattern, options.from_rows, entry)) {
    const std::string from = remote::path_in(folder, name), to = remote::path_in(target, name);
    download_file(*server, from, to, options.removes, entry);
    ++entry.result.lines.files_retrieved;
    if (options.adds_result) entry.add_file(to);
    if (options.removes) server->remove(from, false);
  }
  return true;
}

const Entry registration = define_entry("SFTP", run).doc("Gets files by SFTP.");

}  // namespace
}  // namespace samovar::kettle
