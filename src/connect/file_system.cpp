#include "connect/file_system.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/error.hpp"
#include "base/local_file.hpp"
#include "base/temporary_files.hpp"
#include "connect/file_operations.hpp"
#include "connect/file_status.hpp"
#include "connect/remote/remote_files.hpp"

namespace samovar {
namespace {

namespace fs = std::filesystem;

// Writing through a symbolic link replaces the file that it points to, not the link.
std::string link_target(const std::string& path) {
  constexpr int most_links = 40;
  if (is_address(path)) return path;
  std::error_code error;
  fs::path target = path;
  for (int i = 0; i < most_links && fs::is_symlink(target, error); ++i) {
    target = target.parent_path() / fs::read_symlink(target, error);
  }
  const fs::path canonical = fs::weakly_canonical(target, error);
  return error ? target : canonical;
}

// /dev/stdout may lead to a regular file, which must be neither replaced nor emptied.
bool names_a_descriptor(const std::string& path) {
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/");
}

// Differs whenever a file is replaced or changed.
std::string state_of(const std::string& path) {
  const auto facts = status_of(path);
  if (!facts) return {};
  return fmt::format("{} {} {} {}", facts->st_ino, facts->st_size, facts->st_mtim.tv_sec, facts->st_mtim.tv_nsec);
}

// Hive and Spark read every file in a table's folder, unless its name starts with an underscore.
std::string partial_name(const std::string& target) {
  const bool is_table = target.ends_with(".parquet") || target.ends_with(".arrow");
  return (is_table ? fs::path(folder_of(target)) / ("_" + base_name(target)) : fs::path(target)) += ".partial";
}

// Kettle keeps what pvfs://NAME stands for outside the documents.
std::string mapped_address(std::string_view name, const std::vector<PathMap>& maps) {
  const PathMap* best = nullptr;
  for (const PathMap& map : maps) {
    const bool covers = name == map.from || name.starts_with(map.from + "/");
    if (covers && (best == nullptr || map.from.size() > best->from.size())) best = &map;
  }
  if (best != nullptr) return best->to + std::string(name.substr(best->from.size()));
  if (constexpr std::string_view start = "pvfs://"; name.starts_with(start)) {
    throw environment("\"{0}\" is one of Kettle's VFS connections\n  Say what it stands for: --map-path '{0}=ADDRESS'",
                      name.substr(0, name.find('/', start.size())));
  }
  return std::string(name);
}

void prepare_folder(const std::string& path, bool create) {
  const std::string folder = folder_of(path);
  std::error_code error;
  if (is_local_folder(folder)) return;
  if (!create) throw environment("cannot write \"{}\": the folder \"{}\" does not exist", path, folder);
  if (fs::create_directories(folder, error); error) {
    throw environment("cannot create the folder \"{}\": {}", folder, error.message());
  }
}

}  // namespace

class FileSystem::Sink final : public ByteSink {
 public:
  Sink(FileSystem& files, std::shared_ptr<Output> output, const std::string& name, int flags)
      : files_(files),
        output_(std::move(output)),
        old_(status_of(output_->target)),
        file_(output_->hidden, O_WRONLY | flags, name),
        name_(name) {
    if (!old_) return;
    // Only root may give a file away, and others may still set its group.
    if (fchown(file_.descriptor(), old_->st_uid, old_->st_gid) != 0) {
      std::ignore = fchown(file_.descriptor(), -1, old_->st_gid);
    }
    fchmod(file_.descriptor(), old_->st_mode & ALLPERMS);
  }

  void write(std::string_view bytes) override {
    if (!has_content_ && !bytes.empty()) claim();
    file_.write(bytes);
  }

  void close() override {
    // Yesterday's file is given up only for bytes that are on the disk.
    if (old_ && fdatasync(file_.descriptor()) != 0 && errno != EINVAL) throw system_failure("write", name_);
    file_.close();
    const std::lock_guard lock(files_.mutex_);
    output_->is_closed = true;
    for (const auto& other : files_.outputs_[output_->target]) {
      if (other->is_updated && other != output_ && output_->has_content) unlink(other->hidden.c_str());
    }
  }

 private:
  // Documents often have two writers of one file, of which only one gets rows.
  void claim() {
    const std::lock_guard lock(files_.mutex_);
    for (const auto& other : files_.outputs_[output_->target]) {
      if (other != output_ && other->has_content && !other->is_updated && other->phase == output_->phase) {
        throw invalid("\"{}\" is also written by another step or copy, and one would overwrite the other", name_);
      }
    }
    has_content_ = output_->has_content = true;
  }

  FileSystem& files_;
  std::shared_ptr<Output> output_;
  std::optional<struct stat> old_;
  LocalFile file_;
  std::string name_;
  bool has_content_ = false;
};

FileSystem::FileSystem(std::vector<PathMap> maps, const std::atomic<bool>& cancelled,
                       std::shared_ptr<const remote::Access> access)
    : maps_(std::move(maps)),
      cancelled_(cancelled),
      remote_(std::make_unique<remote::RemoteFiles>(*this, std::move(access), cancelled)) {}

FileSystem::~FileSystem() {
  for (const auto& [target, versions] : outputs_) {
    for (const auto& output : versions) unlink(output->hidden.c_str());
  }
}

FileSystem::Output* FileSystem::latest_closed(const std::string& target) const {
  Output* best = nullptr;
  if (const auto found = outputs_.find(target); found != outputs_.end()) {
    for (const auto& output : found->second) {
      const bool wins = best == nullptr || output->phase > best->phase || output->has_content;
      if (output->is_closed && wins) best = output.get();
    }
  }
  return best;
}

std::string FileSystem::resolve(std::string_view name) const {
  const std::string moved = is_address(name) ? mapped_address(name, maps_) : std::string(name);
  return is_address(moved) ? remote_->resolve(moved) : local_path(moved, maps_);
}

bool FileSystem::is_elsewhere(const std::string& path) const {
  if (!is_address(path)) return false;
  const std::lock_guard lock(mutex_);
  return latest_closed(path) == nullptr;
}

std::string FileSystem::current_location(const std::string& path) const {
  if (is_elsewhere(path)) return remote_->local_copy(path);
  const std::lock_guard lock(mutex_);
  // Following the links of a path takes a system call for each of its parts.
  const auto has_closed = [this](const auto& entry) { return latest_closed(entry.first) != nullptr; };
  const Output* output = std::ranges::any_of(outputs_, has_closed) ? latest_closed(link_target(path)) : nullptr;
  return output == nullptr ? path : output->hidden;
}

bool FileSystem::exists(const std::string& path) const {
  return is_elsewhere(path) ? remote_->facts(path).exists : status_of(current_location(path)).has_value();
}

bool FileSystem::is_folder(const std::string& path) const {
  return is_elsewhere(path) ? remote_->facts(path).is_folder : is_local_folder(current_location(path));
}

std::vector<std::string> FileSystem::list(const std::string& folder) const {
  std::set<std::string> paths;
  std::error_code error;
  if (is_address(folder)) std::ranges::copy(remote_->list(folder), std::inserter(paths, paths.end()));
  for (const fs::directory_entry& entry :
       is_address(folder) ? fs::directory_iterator() : fs::directory_iterator(folder, error)) {
    if (!entry.path().filename().string().starts_with(hidden_prefix)) paths.insert(entry.path());
  }
  if (error) throw environment("cannot list the folder \"{}\": {}", folder, error.message());
  const fs::path real_folder = is_address(folder) ? fs::path(folder) : fs::canonical(folder, error);
  const std::lock_guard lock(mutex_);
  for (const auto& [target, versions] : outputs_) {
    if (folder_of(target) == real_folder && latest_closed(target) != nullptr) {
      paths.insert(fs::path(folder) / base_name(target));
    }
  }
  return {paths.begin(), paths.end()};
}

std::unique_ptr<ByteSource> FileSystem::open(const std::string& path) const {
  if (is_elsewhere(path)) return remote_->open(path);
  return std::make_unique<LocalFile>(current_location(path), O_RDONLY, path, &cancelled_);
}

// To append, it fetches the file, so that a broken transfer cannot damage that.
std::unique_ptr<ByteSink> FileSystem::create_remote(const std::string& path, WriteMode mode) {
  remote_->prepare_folder(path, mode.create_folder);
  const std::string hidden = remote_->temporary_path();
  const bool continues = mode.append && exists(path);
  if (continues) write_file(hidden, [&](ByteSink& copy) { copy_bytes(*open(path), copy); });
  const std::lock_guard lock(mutex_);
  const auto output = std::make_shared<Output>(Output{path, hidden, mode.holds_rejects, false, false, phase_});
  auto sink = std::make_unique<Sink>(*this, output, path, O_CREAT | O_APPEND);
  if (Output* earlier = mode.updates ? latest_closed(path) : nullptr) earlier->is_updated = true;
  outputs_[path].push_back(output);
  return sink;
}

std::unique_ptr<ByteSink> FileSystem::create(const std::string& path, WriteMode mode) {
  if (is_address(path) && (!mode.append || is_elsewhere(path))) return create_remote(path, mode);
  if (!is_address(path)) prepare_folder(path, mode.create_folder);
  const std::string target = link_target(path);
  const auto old = status_of(path);
  std::unique_lock lock(mutex_);
  if (const Output* earlier = mode.append ? latest_closed(target) : nullptr) {
    const auto& output = *std::ranges::find(outputs_[target], earlier, &std::shared_ptr<Output>::get);
    output->is_closed = false;
    return std::make_unique<Sink>(*this, output, path, O_APPEND);
  }
  if (mode.append || (old && !S_ISREG(old->st_mode)) || names_a_descriptor(path)) {
    written_.push_back(path);
    lock.unlock();
    return std::make_unique<LocalFile>(path, O_WRONLY | O_CREAT | O_APPEND, path, &cancelled_);
  }
  // A rename would get round the protection of a read-only file.
  if (old && access(path.c_str(), W_OK) != 0) throw system_failure("write", path);
  const std::string hidden = temporary_path_in(folder_of(target));
  auto output = std::make_shared<Output>(Output{target, hidden, mode.holds_rejects, false, false, phase_});
  Output* earlier = mode.updates ? latest_closed(target) : nullptr;
  if (mode.updates) output->based_on = earlier != nullptr ? earlier->based_on : state_of(target);
  auto sink = std::make_unique<Sink>(*this, output, path, O_CREAT | O_EXCL);
  if (earlier != nullptr) earlier->is_updated = true;
  outputs_[target].push_back(output);
  return sink;
}

void FileSystem::start_phase() {
  const std::lock_guard lock(mutex_);
  ++phase_;
}

void FileSystem::put_in_place(const Output& output, bool has_failed) {
  std::optional<LocalFile> folder;  // Its lock keeps another run from coming between the check and the rename.
  if (output.based_on) {
    flock(folder.emplace(folder_of(output.target), O_RDONLY | O_DIRECTORY, output.target).descriptor(), LOCK_EX);
    if (state_of(output.target) != output.based_on) {
      throw environment("\"{}\" was changed by another program while this run added to it", output.target);
    }
  }
  if (is_address(output.target)) {
    remote_->put(output.hidden, output.target, has_failed);
  } else if (rename(output.hidden.c_str(), output.target.c_str()) != 0) {
    throw system_failure("write", output.target);
  }
  written_.push_back(output.target);
}

void FileSystem::publish() {
  const std::lock_guard lock(mutex_);
  // Uploads fail most often, so they come before any local file is replaced.
  for (const bool is_remote : {true, false}) {
    std::erase_if(outputs_, [&](const auto& entry) {
      const auto& [target, versions] = entry;
      if (is_address(target) != is_remote) return false;
      const Output* output = latest_closed(target);
      if (output == nullptr) throw std::logic_error("an output was never closed: " + target);
      put_in_place(*output);
      for (const auto& version : versions) unlink(version->hidden.c_str());
      return true;
    });
  }
}

void FileSystem::publish(const std::string& path) {
  const std::string target = link_target(path);
  const std::lock_guard lock(mutex_);
  if (!outputs_.contains(target)) return;
  if (!std::ranges::all_of(outputs_[target], &Output::is_closed)) {
    throw invalid("\"{}\" is still being written by another step", path);
  }
  put_in_place(*latest_closed(target));
  for (const auto& output : outputs_[target]) unlink(output->hidden.c_str());
  outputs_.erase(target);
}

void FileSystem::abandon() {
  const std::lock_guard lock(mutex_);
  for (const auto& [target, versions] : outputs_) {
    try {
      if (const Output* rejects = latest_closed(target); rejects != nullptr && rejects->holds_rejects) {
        put_in_place(*rejects, true);
        continue;
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the run has its error already.
    }
    for (const auto& output : versions) {
      if (output->has_content && !is_address(target))
        std::ignore = rename(output->hidden.c_str(), partial_name(target).c_str());
    }
  }
}

std::vector<std::string> FileSystem::written() const {
  const std::lock_guard lock(mutex_);
  const std::set<std::string> once(written_.begin(), written_.end());
  return {once.begin(), once.end()};
}

}  // namespace samovar
