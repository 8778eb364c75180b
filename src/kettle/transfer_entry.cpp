#include "kettle/transfer_entry.hpp"

#include <set>

namespace samovar::kettle {

std::vector<std::string> chosen_files(remote::FileServer& server, const std::string& folder, const std::string& pattern,
                                      bool from_rows, const EntryContext& entry) {
  const NamePattern names(from_rows ? "" : pattern);
  std::set<std::string> named;
  if (from_rows) {
    for (const auto& values : row_values(entry, 1)) named.insert(values[0]);
  }
  std::vector<std::string> chosen;
  for (const remote::Item& item : server.list(folder)) {
    if (!item.is_folder && (from_rows ? named.contains(item.name) : names.accepts(item.name)))
      chosen.push_back(item.name);
  }
  return chosen;
}

void download_file(remote::FileServer& server, const std::string& from, const std::string& to, bool is_last_copy,
                   EntryContext& entry) {
  entry.throw_if_stopped();
  write_file(entry.files(), to, [&](ByteSink& file) {
    if (!server.download(from, file)) throw environment("the server does not give \"{}\"", from);
  });
  if (is_last_copy) flush_to_disk(to);
  entry.log(LogLevel::Detailed, fmt::format("Got \"{}\"", from));
}

void upload_file(remote::FileServer& server, const std::string& from, const std::string& folder, EntryContext& entry) {
  entry.throw_if_stopped();
  server.put(*entry.files().open(from), remote::path_in(folder, base_name(from)));
  entry.log(LogLevel::Detailed, fmt::format("Sent \"{}\"", from));
}

}  // namespace samovar::kettle
