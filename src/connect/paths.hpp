#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace samovar {

// Where a folder of the machine that a document was designed on is found on this one.
struct PathMap {
  std::string from, to;

  // "C:/work=/srv/etl"
  static PathMap parse(std::string_view text);
};

// The absolute path of this machine for a name as documents spell it: relative, with backslashes, as a `file:` URI, or
// under a mapped folder. The longest map wins. Throws for a drive letter or a network share that no map covers, and
// for other URI schemes.
std::string local_path(std::string_view name, const std::vector<PathMap>& maps);

// Whether a name starts with a scheme other than `file:`.
bool is_address(std::string_view name);
// Of a resolved path: it is on this machine, and in no archive.
inline bool is_local(std::string_view path) { return path.starts_with('/'); }

// A per cent sign without two hex digits after it stays, as people type such URIs.
std::string percent_decoded(std::string_view text);

// `file:///srv/etl`, which local_path turns back into the same path. An address stays one.
std::string file_uri(std::string_view path);

std::string folder_of(std::string_view path);
std::string base_name(std::string_view path);

}  // namespace samovar
