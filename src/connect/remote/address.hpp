#pragma once

#include <string>
#include <string_view>

namespace samovar::remote {

// A file on a server.
struct Address {
  // A URL as people write it. Errors never show it, since it may hold a password.
  static Address parse(std::string_view url);
  // The reverse of text().
  static Address of(std::string_view resolved);

  // `sftp://ann@host:2222`
  std::string server() const;
  // The resolved path of a FileSystem, which has no password.
  std::string text() const { return server() + (path == "/" && !is_web() ? "" : path); }
  bool is_web() const { return scheme.starts_with("http"); }

  std::string scheme, user, password;
  std::string host;  // For S3, the bucket.
  int port = 0;      // 0 for the scheme's own.
  std::string path;  // From "/", without escapes. A web address keeps those, and its query.
};

// A file or folder in a zip or gzip file: `zip:ARCHIVE!/MEMBER`.
struct MemberAddress {
  static MemberAddress parse(std::string_view name);
  static bool is_one(std::string_view name);

  std::string scheme, archive;
  std::string member;  // From "/".
};

}  // namespace samovar::remote
