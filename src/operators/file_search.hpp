#pragma once

#include "connect/file_system.hpp"

namespace samovar {

enum class EntryKind { Files, Folders, Both };

struct FileSearch {
  std::string wildcard, exclusion;  // Java's regular expressions on the whole base name. Empty: none.
  bool subfolders = false;
  EntryKind kind = EntryKind::Files;
};

// The entries of a folder that the search accepts, sorted by path. Links are followed, but never in a circle.
std::vector<std::string> find_in_folder(const FileSystem& files, const std::string& folder, const FileSearch& search);

}  // namespace samovar
