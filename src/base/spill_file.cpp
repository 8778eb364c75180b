#include "base/spill_file.hpp"

#include <fcntl.h>
#include <sys/random.h>
#include <unistd.h>

#include <cstdlib>

#include "base/error.hpp"

namespace samovar {
namespace {

std::string temporary_name(const std::string& folder) { return folder + " (the folder for temporary files)"; }

// mkstemp makes a file that only its owner can open.
std::string create_private_file(const std::string& folder) {
  std::string path = folder + "/samovar-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) throw system_failure("write", temporary_name(folder));
  close(descriptor);
  return path;
}

}  // namespace

SpillFile::SpillFile(const std::string& folder) : SpillFile(folder, create_private_file(folder)) {}

SpillFile::SpillFile(const std::string& folder, const std::string& path) : file_(path, O_RDWR, temporary_name(folder)) {
  unlink(path.c_str());
}

SpillFile::Extent SpillFile::append(std::string_view bytes) {
  const Extent extent{end_.fetch_add(bytes.size()), bytes.size()};
  file_.write_at(extent.offset, bytes);
  return extent;
}

Buffer SpillFile::read(Extent extent) const {
  Buffer buffer(extent.size);
  file_.read_at(extent.offset, buffer.data(), extent.size);
  return buffer;
}

std::string unique_suffix() {
  uint64_t bits = 0;
  if (getrandom(&bits, sizeof bits, 0) < 0) throw system_failure("read", "random bytes");
  return fmt::format("{:016x}", bits);
}

}  // namespace samovar
