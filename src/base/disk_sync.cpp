#include "base/disk_sync.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "base/error.hpp"
#include "base/local_file.hpp"

namespace samovar {

void sync_to_disk(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return;
  for (const std::string& name : {path, std::filesystem::absolute(path).parent_path().string()}) {
    const LocalFile file(name, O_RDONLY, name);
    if (fsync(file.descriptor()) != 0 && errno != EINVAL) throw system_failure("write", path);
  }
}

}  // namespace samovar
