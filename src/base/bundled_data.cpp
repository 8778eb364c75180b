#include "base/bundled_data.hpp"

#include <unistd.h>

#include <cstdlib>

#include "base/program_folder.hpp"

namespace samovar {
namespace {

void fall_back(const char* variable, const char* usual, const char* bundled) {
  if (access(usual, F_OK) == 0) return;
  const std::string folder = program_folder() + bundled;
  if (access(folder.c_str(), F_OK) == 0) setenv(variable, folder.c_str(), 0);
}

}  // namespace

void use_bundled_data() {
  fall_back("TZDIR", "/usr/share/zoneinfo/UTC", "/zoneinfo");
  fall_back("MARIADB_PLUGIN_DIR", "/usr/lib/" SAMOVAR_ARCHITECTURE "/libmariadb3/plugin", "/lib/mariadb");
}

}  // namespace samovar
