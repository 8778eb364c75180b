#include "kettle/transfer_entry.hpp"

namespace samovar::kettle {
namespace {

struct Options : Account, SshSettings, SftpPutSettings {
  std::string folder, pattern;
  FilePath source, destination;
  bool from_rows = false, from_files = false, allows_none = false;
  static void describe(OptionSet<Options>& set) {
    SshSettings::describe(set);
    set.add("localdirectory", &Options::source).doc("Folder of the files.");
    set.add("wildcard", &Options::pattern).variables().doc("Regular expression for their names.");
    set.add("copyprevious", &Options::from_rows).doc("Takes a file from each result row instead.");
    set.add("copypreviousfiles", &Options::from_files).doc("Takes the result files instead.");
    set.add("successWhenNoFile", &Options::allows_none).doc("A folder without any file is no error.");
    set.add("sftpdirectory", &Options::folder).variables().doc("Folder on the server.");
    SftpPutSettings::describe(set);
    set.add("destinationfolder", &Options::destination).doc("Folder that files are moved to.");
  }
};

// Before the pattern is applied.
std::vector<std::string> candidates(const Options& options, EntryContext& entry) {
  if (!options.from_rows && !options.from_files) {
    prepare_folder(entry.path(options.source), false, entry);
    return matching_files(entry.path(options.source), "", false, entry);
  }
  std::vector<std::string> paths;
  for (const auto& values : options.from_rows ? row_values(entry, 1) : std::vector<std::vector<std::string>>()) {
    if (!values[0].empty()) paths.push_back(entry.path(values[0]));
  }
  for (const ResultFile& file : options.from_files ? entry.result.files : std::vector<ResultFile>())
    paths.push_back(file.path);
  std::erase_if(paths, [&](const std::string& path) {
    const bool is_missing = !entry.files().exists(path);
    if (is_missing) entry.log(LogLevel::Error, fmt::format("\"{}\" does not exist, and is skipped", path));
    return is_missing;
  });
  return paths;
}

bool run(const Options& options, EntryContext& entry) {
  if ((options.from_rows && entry.result.rows.empty()) || (options.from_files && entry.result.files.empty()))
    return true;
  const std::string destination = options.after == AfterPut::Move ? entry.path(options.destination) : "";
  options.require_destination(entry.files(), destination);
  const std::vector<std::string> paths = candidates(options, entry);
  if (paths.empty() && !options.allows_none) throw environment("there is no file to send");
  const auto server = remote::sftp_server(ssh_login(options, options, caller_of(entry)));
  const std::string folder = server_folder(*server, options.folder, options.creates_remote_folder);
  const NamePattern pattern(options.from_rows || options.from_files ? "" : options.pattern);
  for (const std::string& path : paths) {
    if (!pattern.accepts(base_name(path))) continue;
    upload_file(*server, path, folder, entry);
    if (options.finish(entry.files(), path, destination)) entry.add_file(path);
  }
  return true;
}

const Entry registration = define_entry("SFTPPUT", run).doc("Sends files by SFTP.");

}  // namespace
}  // namespace samovar::kettle
