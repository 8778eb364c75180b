#pragma once

#include "connect/file_system.hpp"

namespace samovar {

struct FileFacts {
  bool exists = false, is_folder = false, is_readable = false, is_writable = false;
  int64_t size = 0;                        // 0 for all but regular files.
  int64_t modified = 0;                    // Milliseconds since 1970.
  std::pair<uint64_t, uint64_t> identity;  // The same through any link.
};

FileFacts facts_of(const FileSystem& files, const std::string& path);

}  // namespace samovar
