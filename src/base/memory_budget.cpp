#include "base/memory_budget.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

namespace samovar {
namespace {

void apply_limit_file(const std::filesystem::path& file, size_t& bytes) {
  size_t limit = 0;
  if (std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
}

}  // namespace

MemoryBudget::MemoryBudget(size_t total) : limit_(total - std::min(total / 2, (total / 16) + (size_t{24} << 20))) {}

size_t MemoryBudget::default_total() {
  size_t bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) bytes = std::min<size_t>(bytes, limit.rlim_cur);
  }
  apply_limit_file("/sys/fs/cgroup/memory/memory.limit_in_bytes", bytes);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      apply_limit_file("/sys/fs/cgroup" / group / "memory.max", bytes);
      if (group.empty()) break;
    }
  }
  return bytes / 2;
}

Reservation::Reservation(MemoryBudget& budget) : budget_(budget) {
  const std::lock_guard lock(budget_.mutex_);
  ++budget_.holders_;
}

Reservation::~Reservation() {
  const std::lock_guard lock(budget_.mutex_);
  budget_.used_ -= size_;
  --budget_.holders_;
}

bool Reservation::resize(size_t bytes) {
  const std::lock_guard lock(budget_.mutex_);
  const size_t share = budget_.limit_ / (4 * budget_.holders_);
  const size_t used = budget_.used_ - size_ + bytes;
  if (bytes > size_ && bytes > share && used > budget_.limit_ - (share * (budget_.holders_ - 1))) return false;
  budget_.used_ = used;
  size_ = bytes;
  return true;
}

void Reservation::clear() { static_cast<void>(resize(0)); }

}  // namespace samovar
