#pragma once

#include <string>
#include <vector>

namespace samovar::server {

// `carte HOST PORT`, `carte CONFIG.xml`, and either with `-s -u USER -p PASSWORD` to stop that server.
int carte_command(const std::vector<std::string>& words);

}  // namespace samovar::server
