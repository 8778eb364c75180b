#include "connect/remote/remote_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "base/local_file.hpp"
#include "base/spill_file.hpp"
#include "base/strings.hpp"
#include "base/temporary_files.hpp"

namespace samovar::remote {
namespace {

// A server may have hung up on an older connection, and an older listing may be out of date.
constexpr std::chrono::seconds longest_idle{20};

bool is_web(const std::string& path) { return path.starts_with("http"); }

Error missing(const std::string& path) {
  return environment("cannot open \"{}\": it does not exist, or may not be read", path);
}

}  // namespace

RemoteFiles::RemoteFiles(const FileSystem& files, std::shared_ptr<const Access> access,
                         const std::atomic<bool>& cancelled)
    : files_(files), access_(std::move(access)), cancelled_(cancelled) {}

RemoteFiles::~RemoteFiles() {
  std::error_code ignored;
  if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
}

const Access& RemoteFiles::access() const {
  if (!access_) throw unsupported("this file must be a local one");
  return *access_;
}

std::string RemoteFiles::resolve(std::string_view name) const {
  if (MemberAddress::is_one(name)) {
    const auto [scheme, archive, member] = MemberAddress::parse(name);
    const std::string whole = files_.resolve(archive);
    return fmt::format("{}:{}{}!{}", scheme, is_local(whole) ? "file://" : "", whole, member == "/" ? "" : member);
  }
  const Address address = Address::parse(name);
  access().keep_password(address);
  return address.text();
}

// Calls `work` with a connection and with the path as that knows it.
template <class Work>
auto RemoteFiles::on_server(const std::string& path, const Work& work) {
  const bool is_member = MemberAddress::is_one(path);
  const size_t mark = path.ends_with('!') ? path.size() - 1 : path.rfind("!/");
  const Address address = is_member ? Address() : Address::of(path);
  const std::string key = is_member ? path.substr(0, mark) : address.server();
  Idle connection;
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(idle_, [](const auto& entry) { return Clock::now() - entry.second.since > longest_idle; });
    if (auto known = idle_.extract(key)) connection = std::move(known.mapped());
  }
  if (!connection.server && is_member) {
    const std::string archive = key.substr(key.find(':') + 1);
    connection.server =
        archive_server(files_, archive.starts_with("file://") ? archive.substr(archive.find('/') + 2) : archive,
                       path.starts_with("gz:"));
  } else if (!connection.server) {
    connection.server = access().connect(address, [this] { return cancelled_ && !ignores_cancelling_; });
  }
  auto result =
      work(*connection.server, is_member ? path_in("/", path.substr(mark + 1)) : access().path_on_server(address));
  connection.since = Clock::now();
  const std::scoped_lock lock(mutex_);
  idle_.emplace(key, std::move(connection));
  return result;
}

std::string RemoteFiles::temporary_path() {
  const std::scoped_lock lock(mutex_);
  if (folder_.empty()) {
    const std::string parent = access().setting("java.io.tmpdir");
    const std::string name = temporary_path_in(parent.empty() ? "/tmp" : parent);
    if (mkdir(name.c_str(), S_IRWXU) != 0) throw system_failure("create the folder", name);
    folder_ = name;
  }
  return folder_ + "/" + unique_suffix();
}

std::optional<std::string> RemoteFiles::fetch(const std::string& path) {
  std::string local = temporary_path();
  const bool exists = on_server(path, [&](FileServer& server, const std::string& own) {
    LocalFile file(local, O_WRONLY | O_CREAT | O_EXCL, local);
    const bool is_there = server.download(own, file);
    file.close();
    return is_there;
  });
  if (exists) return local;
  unlink(local.c_str());
  return std::nullopt;
}

FileFacts RemoteFiles::facts(const std::string& path) {
  const auto own_facts = [&]() -> FileFacts {
    std::unique_lock lock(mutex_);
    if (const auto known = listed_.find(path);
        known != listed_.end() && Clock::now() - known->second.second < longest_idle)
      return known->second.first;
    auto copy = copies_.find(path);
    if (is_web(path) && copy != copies_.end())
      return found(false, static_cast<int64_t>(std::filesystem::file_size(copy->second.local)));
    lock.unlock();
    if (!is_web(path))
      return on_server(path, [](FileServer& server, const std::string& own) { return server.facts(own); });
    // The next open() takes this copy, so that a service is asked once.
    const std::optional<std::string> local = fetch(path);
    if (!local) return {};
    lock.lock();
    copies_.emplace(path, Copy{*local, false});
    return found(false, static_cast<int64_t>(std::filesystem::file_size(*local)));
  };
  FileFacts facts = own_facts();
  facts.identity = {UINT64_MAX, std::hash<std::string>()(path)};
  return facts;
}

std::vector<std::string> RemoteFiles::list(const std::string& folder) {
  const std::vector<Item> items =
      on_server(folder, [](FileServer& server, const std::string& own) { return server.list(own); });
  std::vector<std::string> paths;
  const std::scoped_lock lock(mutex_);
  for (const Item& item : items) {
    paths.push_back(path_in(folder, item.name));
    if (item.facts || item.is_folder) listed_[paths.back()] = {item.facts.value_or(found(true)), Clock::now()};
  }
  return paths;
}

std::string RemoteFiles::local_copy(const std::string& path) {
  std::unique_lock lock(mutex_);
  auto copy = copies_.find(path);
  if (copy == copies_.end()) {
    lock.unlock();
    const std::optional<std::string> local = fetch(path);
    if (!local) throw missing(path);
    lock.lock();
    copy = copies_.emplace(path, Copy{*local});
  }
  copy->second.stays = true;
  return copy->second.local;
}

std::unique_ptr<ByteSource> RemoteFiles::open(const std::string& path) {
  std::unique_lock lock(mutex_);
  const auto copy = copies_.find(path);
  if (copy != copies_.end() && copy->second.stays)
    return std::make_unique<LocalFile>(copy->second.local, O_RDONLY, path);
  std::optional<std::string> local;
  if (copy != copies_.end()) local = copies_.extract(copy).mapped().local;
  lock.unlock();
  if (!local) local = fetch(path);
  if (!local) throw missing(path);
  auto file = std::make_unique<LocalFile>(*local, O_RDONLY, path);
  unlink(local->c_str());
  return file;
}

void RemoteFiles::forget(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  listed_.erase(path);
  copies_.erase(path);
}

void RemoteFiles::prepare_folder(const std::string& path, bool creates) {
  if (MemberAddress::is_one(path) || is_web(path))
    throw unsupported("cannot write \"{}\": files in archives and at web addresses can only be read", path);
  const bool is_ready = on_server(path, [&](FileServer& server, const std::string& own) {
    if (!server.has_folders() || server.facts(folder_of(own)).is_folder) return true;
    if (creates) server.make_folders(folder_of(own));
    return creates;
  });
  if (!is_ready) throw environment("cannot write \"{}\": the folder \"{}\" does not exist", path, folder_of(path));
}

void RemoteFiles::put(const std::string& local, const std::string& path, bool at_any_rate) {
  forget(path);
  if (at_any_rate) {
    const std::scoped_lock lock(mutex_);
    idle_.clear();  // The end of the run may have cut these.
    ignores_cancelling_ = true;
  }
  LocalFile file(local, O_RDONLY, local);
  on_server(path, [&](FileServer& server, const std::string& own) {
    server.put(file, own);
    return true;
  });
}

bool RemoteFiles::move(const std::string& from, const std::string& to) {
  if (MemberAddress::is_one(from) || MemberAddress::is_one(to) ||
      Address::of(from).server() != Address::of(to).server())
    return false;
  forget(from);
  forget(to);
  return on_server(from, [&](FileServer& server, const std::string& own) {
    if (server.has_folders()) server.move(own, access().path_on_server(Address::of(to)));
    return server.has_folders();
  });
}

void RemoteFiles::remove(const std::string& path) {
  const FileFacts known = facts(path);
  forget(path);
  on_server(path, [&](FileServer& server, const std::string& own) {
    if (known.exists) server.remove(own, known.is_folder);
    return true;
  });
}

void RemoteFiles::make_folders(const std::string& path) {
  on_server(path, [](FileServer& server, const std::string& own) {
    server.make_folders(own);
    return true;
  });
}

}  // namespace samovar::remote
