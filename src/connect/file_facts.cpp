#include "connect/file_facts.hpp"

#include <unistd.h>

#include "connect/file_status.hpp"
#include "connect/remote/remote_files.hpp"

namespace samovar {

FileFacts facts_of(const FileSystem& files, const std::string& path) {
  if (files.is_elsewhere(path)) return files.remote().facts(path);
  const std::string location = files.current_location(path);
  const auto found = status_of(location);
  if (!found) return {};
  const struct stat& status = *found;
  return {.exists = true,
          .is_folder = S_ISDIR(status.st_mode),
          .is_readable = access(location.c_str(), R_OK) == 0,
          .is_writable = access(location.c_str(), W_OK) == 0,
          .size = S_ISREG(status.st_mode) ? status.st_size : 0,
          .modified = (status.st_mtim.tv_sec * 1000) + (status.st_mtim.tv_nsec / 1'000'000),
          .identity = {status.st_dev, status.st_ino}};
}

}  // namespace samovar
