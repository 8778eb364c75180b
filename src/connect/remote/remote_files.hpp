#pragma once

#include "connect/remote/access.hpp"

namespace samovar::remote {

// The part of a FileSystem that is on servers or in archives. Paths are resolved. Thread-safe.
//
// A file is read from a complete copy in a private temporary folder, and written there first. So no step sees a
// transfer that broke, and every format can seek.
class RemoteFiles {
 public:
  RemoteFiles(const FileSystem& files, std::shared_ptr<const Access> access, const std::atomic<bool>& cancelled);
  RemoteFiles(const RemoteFiles&) = delete;
  ~RemoteFiles();

  std::string resolve(std::string_view name) const;
  const Access& access() const;

  FileFacts facts(const std::string& path);
  std::vector<std::string> list(const std::string& folder);
  // A copy that stays, and that later calls get too.
  std::string local_copy(const std::string& path);
  std::unique_ptr<ByteSource> open(const std::string& path);
  // A name for a new file in the temporary folder.
  std::string temporary_path();

  // Throws unless a file can be put there.
  void prepare_folder(const std::string& path, bool creates);
  // `at_any_rate` goes on although the run has been cancelled.
  void put(const std::string& local, const std::string& path, bool at_any_rate = false);
  // False, with nothing done, unless both are on one server that can move files.
  bool move(const std::string& from, const std::string& to);
  void remove(const std::string& path);
  void make_folders(const std::string& path);

 private:
  using Clock = std::chrono::steady_clock;
  struct Idle {
    std::unique_ptr<FileServer> server;
    Clock::time_point since;
  };
  struct Copy {
    std::string local;
    bool stays;
  };

  template <class Work>
  auto on_server(const std::string& path, const Work& work);
  std::optional<std::string> fetch(const std::string& path);
  void forget(const std::string& path);

  const FileSystem& files_;
  std::shared_ptr<const Access> access_;
  const std::atomic<bool>& cancelled_;
  std::atomic<bool> ignores_cancelling_ = false;
  std::mutex mutex_;
  std::string folder_;
  std::multimap<std::string, Idle> idle_;
  std::multimap<std::string, Copy> copies_;
  std::map<std::string, std::pair<FileFacts, Clock::time_point>> listed_;
};

}  // namespace samovar::remote
