#pragma once

#include "connect/file_system.hpp"

// The files that rows name for a step that copies, moves, packs or converts them. Such a step takes effect at once,
// and not when the run succeeds. Both functions return a resolved path, and publish this run's own output there.
namespace samovar::kettle {

// Throws unless it is a file.
std::string source_file(FileSystem& files, const std::string& name);
// Throws if it is a folder, or if its folder is missing and is not to be made.
std::string target_file(FileSystem& files, const std::string& name, bool makes_folder);

}  // namespace samovar::kettle
