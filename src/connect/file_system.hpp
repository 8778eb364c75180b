#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "base/byte_stream.hpp"
#include "connect/paths.hpp"

namespace samovar {

namespace remote {
class Access;
class RemoteFiles;
}  // namespace remote

// Starts the name of a file that is not complete.
constexpr std::string_view hidden_prefix = ".samovar-";

struct WriteMode {
  bool append = false;
  bool create_folder = false;
  bool holds_rejects = false;  // Published even if the run fails.
  // The writer reads the file after creating it, and builds on that. So it may replace a closed output of the same
  // run, and it fails rather than replace what another program has written since.
  bool updates = false;
};

// The files of one transformation or graph. Thread-safe.
//
// An output is written under a hidden name beside its place, and takes that place when the run succeeds. Once closed,
// the run's own steps already see it under its real name. Appends, devices and pipes are written in place.
//
// A path may also be an address on a server or in an archive: see remote/remote_files.hpp.
class FileSystem {
 public:
  // Without `access`, all files are local.
  FileSystem(std::vector<PathMap> maps, const std::atomic<bool>& cancelled,
             std::shared_ptr<const remote::Access> access = {});
  ~FileSystem();

  // See local_path and remote::Address. The functions below take its results.
  std::string resolve(std::string_view name) const;

  bool exists(const std::string& path) const;
  bool is_folder(const std::string& path) const;
  // The paths of a folder's entries, sorted.
  std::vector<std::string> list(const std::string& folder) const;
  std::unique_ptr<ByteSource> open(const std::string& path) const;
  // For libraries that open a file by its name: where its bytes are now.
  std::string current_location(const std::string& path) const;
  // Appending to an output of this run continues it.
  std::unique_ptr<ByteSink> create(const std::string& path, WriteMode mode);

  // Whether it is on a server or in an archive, and not an output of this run.
  bool is_elsewhere(const std::string& path) const;
  remote::RemoteFiles& remote() const { return *remote_; }

  // From now on, an output may replace one that was written before.
  void start_phase();
  void publish();
  // Puts one closed output in its place now, if the path has one, for a step that moves or deletes it.
  void publish(const std::string& path);
  // Keeps the old files, and leaves what was written as NAME.partial.
  void abandon();
  // The outputs that are in their place.
  std::vector<std::string> written() const;

 private:
  struct Output {
    std::string target, hidden;
    bool holds_rejects = false, is_closed = false, has_content = false;
    size_t phase = 0;
    bool is_updated = false;              // By a later output.
    std::optional<std::string> based_on;  // The state of the file that it updates.
  };
  class Sink;

  Output* latest_closed(const std::string& target) const;
  std::unique_ptr<ByteSink> create_remote(const std::string& path, WriteMode mode);
  void put_in_place(const Output& output, bool has_failed = false);

  const std::vector<PathMap> maps_;
  const std::atomic<bool>& cancelled_;
  std::unique_ptr<remote::RemoteFiles> remote_;
  mutable std::mutex mutex_;
  std::map<std::string, std::vector<std::shared_ptr<Output>>> outputs_;  // By target, oldest first.
  std::vector<std::string> written_;
  size_t phase_ = 0;
};

}  // namespace samovar
