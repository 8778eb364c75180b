#pragma once

#include "kettle/entry_files.hpp"
#include "kettle/server_options.hpp"

// What the FTP and SFTP entries have in common.
namespace samovar::kettle {

// The entry as one. It lasts until the entry sets a variable.
inline Caller caller_of(EntryContext& entry) {
  return {entry.files(), *entry.job().variables(), [stop = entry.job().stop_token()] { return stop.stop_requested(); }};
}

// The names of the files in a server's folder that match `pattern` or, with `from_rows`, that result rows name.
std::vector<std::string> chosen_files(remote::FileServer& server, const std::string& folder, const std::string& pattern,
                                      bool from_rows, const EntryContext& entry);

// With `is_last_copy`, the file is on the disk before this returns.
void download_file(remote::FileServer& server, const std::string& from, const std::string& to, bool is_last_copy,
                   EntryContext& entry);
void upload_file(remote::FileServer& server, const std::string& from, const std::string& folder, EntryContext& entry);

}  // namespace samovar::kettle
