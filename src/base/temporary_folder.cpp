#include "base/temporary_folder.hpp"

#include <sys/stat.h>

#include <filesystem>

#include "base/error.hpp"
#include "base/temporary_files.hpp"

namespace samovar {

TemporaryFolder::TemporaryFolder(const std::string& parent)
    : path_(temporary_path_in(std::filesystem::absolute(parent))) {
  if (mkdir(path_.c_str(), S_IRWXU) != 0) throw system_failure("create the folder", path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace samovar
