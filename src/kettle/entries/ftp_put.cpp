#include "kettle/transfer_entry.hpp"

namespace samovar::kettle {
namespace {

struct Options : Account, FtpSettings {
  std::string folder, pattern;
  FilePath source;
  bool removes = false, only_new = false;
  static void describe(OptionSet<Options>& set) {
    Account::describe(set, "serverport", true);
    FtpSettings::describe(set);
    set.add("localDirectory", &Options::source).required().doc("Folder of the files.");
    set.add("wildcard", &Options::pattern).variables().doc("Regular expression for their names.");
    set.add("remoteDirectory", &Options::folder).variables().doc("Folder on the server.");
    set.add("only_new", &Options::only_new).doc("Skips the files that the server has.");
    set.add("remove", &Options::removes).doc("Deletes each file that was sent.");
  }
};

template <bool CountsLines>
bool run(const Options& options, EntryContext& entry) {
  const std::string source = entry.path(options.source);
  prepare_folder(source, false, entry);
  const auto server = connect_ftp(options, options, caller_of(entry));
  const std::string folder = server_folder(*server, options.folder);
  int64_t sent = 0;
  for (const std::string& path : matching_files(source, options.pattern, false, entry)) {
    if (options.only_new && server->facts(remote::path_in(folder, base_name(path))).exists) continue;
    upload_file(*server, path, folder, entry);
    ++sent;
    if (options.removes) remove_file(entry.files(), path);
  }
  if (CountsLines) entry.result.lines.output = sent;
  return true;
}

const Entry ftp_registration = define_entry("FTP_PUT", run<false>).doc("Sends files by FTP.");
const Entry ftps_registration = define_entry("FTPS_PUT", run<true>).doc("Sends files by FTPS.");

}  // namespace
}  // namespace samovar::kettle
