#include "kettle/archive_entry.hpp"
#include "kettle/transfer_entry.hpp"

namespace samovar::kettle {
namespace {

enum class IfExists { Skip, NewName, Fail };

struct Options : Account, FtpSettings {
  std::string folder, pattern, done_folder;
  FilePath target;
  bool removes = false, moves = false, creates_done_folder = false, only_new = false, adds_result = true;
  IfExists if_exists = IfExists::Skip;
  StampOptions stamp;
  SuccessRule rule;
  static void describe(OptionSet<Options>& set) {
    Account::describe(set, "port", true);
    FtpSettings::describe(set);
    set.add("directory", &Options::folder)
        .tag("ftpdirectory")
        .tag("FTPSdirectory")
        .variables()
        .doc("Folder on the server.");
    set.add("wildcard", &Options::pattern).variables().doc("Regular expression for the names of the files.");
    set.add("targetdirectory", &Options::target).required().doc("Folder to put them in.");
    set.add("stamp", &Options::stamp).tag(".");
    set.add("only_new", &Options::only_new).doc("Does not replace files.");
    set.add("ifFileExists", &Options::if_exists,
            {{"ifFileExistsSkip", IfExists::Skip},
             {"ifFileExistsCreateUniq", IfExists::NewName},
             {"ifFileExistsFail", IfExists::Fail}})
        .lenient()
        .doc("What it then does with a file that exists.");
    set.add("remove", &Options::removes).doc("Deletes each file from the server once it is here.");
    set.add("movefiles", &Options::moves).doc("Moves it to another folder of the server instead.");
    set.add("movetodirectory", &Options::done_folder).variables().doc("That folder, seen from the first.");
    set.add("createmovefolder", &Options::creates_done_folder).doc("Makes it if it is missing.");
    set.add("isaddresult", &Options::adds_result).doc("Adds the new files to the result.");
    set.add("rule", &Options::rule).tag(".");
  }
};

bool run(const Options& options, EntryContext& entry) {
  if (options.moves && options.done_folder.empty()) throw invalid("it needs a value").at({.option = "movetodirectory"});
  const std::string target = entry.path(options.target);
  prepare_folder(target, false, entry);
  const auto server = connect_ftp(options, options, caller_of(entry));
  const std::string folder = server_folder(*server, options.folder);
  const std::string done_folder =
      options.moves ? server_folder(*server, remote::path_in(folder, options.done_folder), options.creates_done_folder)
                    : "";
  Tally tally(options.rule, entry);
  for (const std::string& name : chosen_files(*server, folder, options.pattern, false, entry)) {
    tally.attempt([&] {
      const std::string from = remote::path_in(folder, name);
      std::string to = options.stamp.applied_to(remote::path_in(target, name), entry.settings());
      if (options.only_new && entry.files().exists(to)) {
        if (options.if_exists == IfExists::Skip) return;
        if (options.if_exists == IfExists::Fail) throw environment("\"{}\" exists", to);
        to = stamped(unique_stamp(""), to, entry);
      }
      download_file(*server, from, to, options.removes, entry);
      ++tally.done;
      if (options.adds_result) entry.add_file(to);
      if (options.removes) server->remove(from, false);
      if (options.moves && !options.removes) server->move(from, remote::path_in(done_folder, name));
    });
  }
  entry.result.lines.files_retrieved = tally.done;
  return tally.is_success();
}

const Entry ftp_registration = define_entry("FTP", run).doc("Gets files by FTP.");
const Entry ftps_registration = define_entry("FTPS_GET", run).doc("Gets files by FTPS.");

}  // namespace
}  // namespace samovar::kettle
