#pragma once

#include <functional>

#include "connect/file_system.hpp"

namespace samovar {

enum class Packing { None, Gzip, Zip, Zstd };

// Calls `read` with the unpacked bytes of a file, or of each file in a zip archive whose name `wants` accepts, until
// it returns false. The member's name is "" outside an archive. Damaged data throws, at the latest at its end.
void unpack(const FileSystem& files, const std::string& path, Packing packing,
            const std::function<bool(const std::string& member, ByteSource& bytes)>& read,
            const std::function<bool(const std::string& member)>& wants = {});

struct ZipItem {
  std::string name;  // That of a folder ends in a slash.
  int64_t size = 0;
  int64_t wall_time = 0;  // Milliseconds since the clock showed 1970.
  uint64_t position = 0;
};

std::vector<ZipItem> zip_items(const FileSystem& files, const std::string& path);
// As unpack(), for one of those, and without a search.
void unpack_item(const FileSystem& files, const std::string& path, const ZipItem& item,
                 const std::function<bool(const std::string& member, ByteSource& bytes)>& read);

}  // namespace samovar
