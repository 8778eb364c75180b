#include "base/counter_file.hpp"

#include <endian.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <memory>

#include "base/error.hpp"

namespace samovar {
namespace {

std::optional<int64_t> value_in(const LocalFile& file, const std::string& path) {
  std::array<uint64_t, 2> words{};
  const ssize_t size = pread(file.descriptor(), words.data(), sizeof words, 0);
  if (size < 0) throw system_failure("read", path);
  if (size == 0) return std::nullopt;
  if (size != sizeof(uint64_t)) throw invalid("\"{}\" is damaged or no counter: it does not have eight bytes", path);
  return static_cast<int64_t>(be64toh(words[0]));
}

}  // namespace

CounterFile::CounterFile(const std::string& path) : path_(path), file_(path, O_RDWR | O_CREAT, path) {}

void CounterFile::update(const std::function<int64_t(std::optional<int64_t>)>& change) {
  if (flock(file_.descriptor(), LOCK_EX) != 0) throw system_failure("lock", path_);
  const auto unlock = [](const LocalFile* file) { flock(file->descriptor(), LOCK_UN); };
  const std::unique_ptr<const LocalFile, decltype(unlock)> lock(&file_, unlock);
  const auto bytes = std::bit_cast<std::array<char, sizeof(uint64_t)>>(htobe64(change(value_in(file_, path_))));
  file_.write_at(0, {bytes.data(), bytes.size()});
  if (fsync(file_.descriptor()) != 0) throw system_failure("write", path_);
}

std::optional<int64_t> CounterFile::peek(const std::string& path) {
  return access(path.c_str(), F_OK) == 0 ? value_in(LocalFile(path, O_RDONLY, path), path) : std::nullopt;
}

}  // namespace samovar
