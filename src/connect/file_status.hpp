#pragma once

#include <sys/stat.h>

#include <cerrno>
#include <optional>
#include <string>

#include "base/error.hpp"

namespace samovar {

// What stat(2) says of a local path, or nothing if no file can be reached by it. A failing disk or file server throws,
// as taking that for a missing file would lose the file's rows.
inline std::optional<struct stat> status_of(const std::string& path) {
  if (struct stat status{}; stat(path.c_str(), &status) == 0) return status;
  if (errno == ENOENT || errno == ENOTDIR || errno == EACCES || errno == ELOOP || errno == ENAMETOOLONG) return {};
  throw system_failure("look at", path);
}

inline bool is_local_folder(const std::string& path) {
  const auto status = status_of(path);
  return status && S_ISDIR(status->st_mode);
}

}  // namespace samovar
