#include "kettle/transfer_entry.hpp"

namespace samovar::kettle {
namespace {

enum class Protocol { Ftp, Ftps, Sftp, Ssh };

struct Options : Account, FtpSettings, SshSettings {
  Protocol protocol = Protocol::Ftp;
  std::string folder, pattern;
  bool from_rows = false, uses_proxy = false;
  SuccessRule::Kind rule = SuccessRule::Kind::NoErrors;
  int limit = 10;
  static void describe(OptionSet<Options>& set) {
    using enum SuccessRule::Kind;
    set.add("protocol", &Options::protocol,
            {{"FTP", Protocol::Ftp}, {"FTPS", Protocol::Ftps}, {"SFTP", Protocol::Sftp}, {"SSH", Protocol::Ssh}})
        .doc("How to reach the server.");
    Account::describe(set, "port", true);
    set.add("useproxy", &Options::uses_proxy).doc("Goes through that proxy.");
    FtpSettings::describe(set, "ftps_connection_type");
    SshSettings::describe_key(set, "publicpublickey", "keyfilepass");
    set.add("ftpdirectory", &Options::folder).variables().doc("Folder on the server.");
    set.add("wildcard", &Options::pattern)
        .variables()
        .doc("Regular expression for the names of the files. Empty matches none.");
    set.add("copyprevious", &Options::from_rows).doc("Takes a name from each result row instead.");
    set.add("success_condition", &Options::rule,
            {{"success_is_all_files_downloaded", NoErrors},
             {"success_when_at_least", AtLeast},
             {"success_if_errors_less", FewErrors}})
        .lenient()
        .doc("True without errors, with at least the limit deleted, or with errors up to the limit.");
    set.add("nr_limit_success", &Options::limit).variables().doc("That limit.");
  }
};

std::unique_ptr<remote::FileServer> connect(Options options, EntryContext& entry) {
  if (!options.uses_proxy) options.proxy_host.clear();
  if (options.protocol >= Protocol::Sftp) return remote::sftp_server(ssh_login(options, options, caller_of(entry)));
  if (options.protocol == Protocol::Ftp) options.tls = remote::FtpTls::None;
  return connect_ftp(options, options, caller_of(entry));
}

bool run(const Options& options, EntryContext& entry) {
  if (options.from_rows && entry.result.rows.empty()) return true;
  const auto server = connect(options, entry);
  const std::string folder = server_folder(*server, options.folder);
  Tally tally({options.rule, options.limit}, entry);
  for (const std::string& name : chosen_files(*server, folder, options.pattern, options.from_rows, entry)) {
    if (!options.from_rows && options.pattern.empty()) break;
    if (tally.attempt([&] { server->remove(remote::path_in(folder, name), false); })) ++tally.done;
  }
  entry.result.lines.files_retrieved = tally.done;
  // Kettle does not look at the limit of deleted files.
  return options.rule == SuccessRule::Kind::AtLeast || tally.is_success();
}

const Entry registration = define_entry("FTP_DELETE", run).doc("Deletes files by FTP, FTPS or SFTP.");

}  // namespace
}  // namespace samovar::kettle
