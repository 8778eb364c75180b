#pragma once

#include <filesystem>
#include <mutex>

#include "base/json.hpp"
#include "document/xml.hpp"

namespace samovar::server {

// "transformation", "job", "graph", or "" for another file.
std::string document_kind(const std::filesystem::path& path);
std::string document_kind(const XmlElement& root);
// Their defaults, by name.
std::map<std::string, std::string> declared_parameters(const XmlElement& root);

// The folder that is served. Paths of the API are relative to it. Thread-safe.
class Workspace {
 public:
  // `allowed` are other folders that parameters, triggers and result files may name.
  Workspace(const std::string& folder, const std::vector<std::string>& allowed);

  const std::filesystem::path& root() const { return root_; }
  // Refuses a path that leads outside, also by a symbolic link, and hidden files, among which is the server's state.
  std::filesystem::path resolve(const std::string& path) const;
  // The same, but the allowed folders count as inside.
  std::filesystem::path resolve_data(const std::string& path) const;
  // As resolve, for a .ktr, .kjb or .grf.
  std::filesystem::path resolve_document(const std::string& path) const;
  std::string relative(const std::filesystem::path& resolved) const;

  // Every file and folder, as {path, kind}.
  Json list() const;
  static std::string read(const std::filesystem::path& resolved);
  // Replaces a file at once and returns its new version, if it still has `version`; "" stands for no file. `make` gets
  // the old bytes.
  std::string write(const std::filesystem::path& resolved, const std::string& version,
                    const std::function<std::string(std::string)>& make);
  void move(const std::filesystem::path& from, const std::filesystem::path& to);

 private:
  std::filesystem::path root_;
  std::vector<std::filesystem::path> allowed_;
  std::mutex mutex_;
};

}  // namespace samovar::server
