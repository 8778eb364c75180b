#include "base/spill_file.hpp"

#include <fcntl.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/temporary_files.hpp"

namespace samovar {
namespace {

std::string temporary_name(const std::string& folder) { return folder + " (the folder for temporary files)"; }

}  // namespace

SpillFile::SpillFile(const std::string& folder)
    : SpillFile(folder, create_temporary_file(folder, S_IRUSR | S_IWUSR, temporary_name(folder))) {}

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
