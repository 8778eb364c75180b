#include "base/temporary_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <set>

#include "base/error.hpp"
#include "base/spill_file.hpp"
#include "base/strings.hpp"

namespace samovar {
namespace {

namespace fs = std::filesystem;

// A name is `.samovar-MACHINE-PROCESS-RANDOM`.
constexpr std::string_view first_part = ".samovar";
// Whether a process of another machine, container or boot still runs cannot be asked.
constexpr std::chrono::seconds foreign_lifetime = std::chrono::days(7);

// The same for all processes that can see each other's ids.
const std::string& this_machine() {
  static const std::string name = [] {
    std::string boot;
    std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
    struct stat processes{};
    if (boot.empty() || stat("/proc/self/ns/pid", &processes) != 0) return unique_suffix();
    return fmt::format("{}{:x}", boot.substr(0, boot.find('-')), processes.st_ino);
  }();
  return name;
}

bool is_abandoned(const fs::path& path) {
  const std::string name = path.filename();
  if (!name.starts_with(first_part)) return false;
  const std::vector<std::string> parts = split(name, "-");
  const int64_t process = parts.size() == 4 && parts[0] == first_part ? parse_integer(parts[2]).value_or(0) : 0;
  struct stat facts{};
  if (process <= 0 || lstat(path.c_str(), &facts) != 0) return false;
  // Another user could swap the content of a folder for links while it is deleted.
  if (S_ISDIR(facts.st_mode) && facts.st_uid != geteuid()) return false;
  if (parts[1] != this_machine()) return time(nullptr) - facts.st_ctime > foreign_lifetime.count();
  return kill(static_cast<pid_t>(process), 0) != 0 && errno == ESRCH;
}

// What cannot be deleted harms nothing, and the next process tries again.
void sweep_once(const std::string& folder) {
  static std::mutex mutex;
  static std::set<std::string> swept;
  if (const std::scoped_lock lock(mutex); !swept.insert(folder).second) return;
  std::error_code error, ignored;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (is_abandoned(entry->path())) fs::remove_all(entry->path(), ignored);
  }
}

}  // namespace

std::string temporary_path_in(const std::string& folder) {
  sweep_once(folder);
  return fs::path(folder) / fmt::format("{}-{}-{}-{}", first_part, this_machine(), getpid(), unique_suffix());
}

std::string create_temporary_file(const std::string& folder, mode_t permissions, const std::string& name) {
  std::string path = temporary_path_in(folder);
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
  if (descriptor < 0) throw system_failure("write", name);
  close(descriptor);
  return path;
}

}  // namespace samovar
