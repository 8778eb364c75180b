#pragma once

#include <string>

namespace samovar {

// Returns once a file's bytes and its name would survive a crash of the machine. Ignores what is no regular file.
void sync_to_disk(const std::string& path);

}  // namespace samovar
