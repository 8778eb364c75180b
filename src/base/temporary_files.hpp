#pragma once

#include <sys/types.h>

#include <string>

namespace samovar {

// A new hidden name in a local folder, which tells the process that it belongs to. A process's first call for a folder
// deletes what killed processes have left there.
std::string temporary_path_in(const std::string& folder);

// An empty file at such a path, which has these permissions from its first moment. Errors name it by `name`.
std::string create_temporary_file(const std::string& folder, mode_t permissions, const std::string& name);

}  // namespace samovar
