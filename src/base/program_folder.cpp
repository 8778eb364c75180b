#include "base/program_folder.hpp"

#include <unistd.h>

#include <filesystem>

#include "base/error.hpp"

namespace samovar {

std::string program_folder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

void become_program(const std::string& name, char** words) {
  const std::string path = program_folder() + "/" + name;
  execv(path.c_str(), words);
  throw system_failure("start", path);
}

}  // namespace samovar
