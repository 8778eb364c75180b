#include "connect/remote/file_server.hpp"

#include <algorithm>

#include "base/spill_file.hpp"
#include "base/strings.hpp"

namespace samovar::remote {
namespace {

constexpr std::chrono::seconds longest_connect{60};

std::string hidden_beside(const std::string& path) {
  return path_in(folder_of(path), std::string(hidden_prefix) + unique_suffix());
}

Error read_only() { return unsupported("files cannot be changed in this way at this kind of address"); }

}  // namespace

CurlRequest Login::request(std::string url, std::string protocols) const {
  return {.url = std::move(url),
          .protocols = std::move(protocols),
          .user = user,
          .password = password,
          .proxy = proxy,
          .ca_file = ca_file,
          .connect_timeout = std::min(timeout, longest_connect),
          .idle_timeout = timeout,
          .is_cancelled = is_cancelled};
}

std::string path_in(const std::string& folder, const std::string& name) {
  if (folder.empty() || name.starts_with('/')) return name;
  return folder + (folder.ends_with('/') ? "" : "/") + name;
}

std::vector<Item> FileServer::list(const std::string& folder) {
  std::vector<Item> all = items(folder);
  std::erase_if(all, [](const Item& item) {
    return item.name.empty() || item.name == "." || item.name == ".." || item.name.starts_with(hidden_prefix);
  });
  for (const Item& item : all) {
    // A backslash counts as a slash in the paths of documents.
    if (item.name.find_first_of(std::string_view("/\0", 2)) != std::string::npos ||
        std::ranges::count(split(item.name, "\\"), "..") > 0) {
      throw invalid("the folder \"{}\" lists {}, which would lead out of it", folder, shown(item.name));
    }
  }
  std::ranges::sort(all, {}, &Item::name);
  return all;
}

void FileServer::put(ByteSource& from, const std::string& path) {
  if (login_.uploads_in_place) return upload(from, path, path);
  const std::string hidden = hidden_beside(path);
  bool is_complete = false;
  try {
    upload(from, hidden, path);
    is_complete = true;
    move(hidden, path);
  } catch (Error& error) {
    error.message = replace_all(error.message, hidden, path);
    if (is_complete) error.message += "\n  If this account may not rename files, set SAMOVAR_UPLOAD_IN_PLACE=Y.";
    try {
      remove(hidden, false);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the first error is the one to report.
    }
    throw;
  }
}

void FileServer::move(const std::string& from, const std::string& to) {
  try {
    return rename(from, to);
  } catch (const Error&) {
    // Many servers do not rename over a file.
    if (const FileFacts old = facts(to); !old.exists || old.is_folder) throw;
  }
  const std::string aside = hidden_beside(to);
  try {
    rename(to, aside);
    rename(from, to);
  } catch (Error& error) {
    try {
      if (!facts(to).exists) rename(aside, to);
    } catch (const Error&) {
      error.message += fmt::format("\n  If \"{}\" is missing, its old content is in \"{}\".", to, aside);
    }
    throw;
  }
  remove(aside, false);
}

void FileServer::make_folders(const std::string& path) {
  if (path.empty() || path == "/" || facts(path).is_folder) return;
  make_folders(folder_of(path));
  if (!path.ends_with('/')) make_folder(path);
}

void FileServer::remove(const std::string& /*path*/, bool /*is_folder*/) { throw read_only(); }
void FileServer::upload(ByteSource& /*from*/, const std::string& /*path*/, const std::string& /*replaced*/) {
  throw read_only();
}
void FileServer::rename(const std::string& /*from*/, const std::string& /*to*/) { throw read_only(); }
void FileServer::make_folder(const std::string& /*path*/) { throw read_only(); }

}  // namespace samovar::remote
