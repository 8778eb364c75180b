#include "base/local_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/error.hpp"

namespace samovar {
namespace {

constexpr int cancellation_delay_ms = 50;

bool is_pipe(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode);
}

// Half a row at the end of a file would run into the first row that is appended next. Keeps errno.
void take_back(int descriptor, off_t bytes) {
  const int failure = errno;
  const off_t end = lseek(descriptor, 0, SEEK_CUR);
  if (end == lseek(descriptor, 0, SEEK_END)) std::ignore = ftruncate(descriptor, end - bytes);
  errno = failure;
}

}  // namespace

LocalFile::LocalFile(const std::string& path, int flags, std::string name, const std::atomic<bool>* cancelled)
    : name_(std::move(name)), cancelled_(cancelled) {
  while ((descriptor_ = open(path.c_str(), flags | O_CLOEXEC | O_NONBLOCK, 0666)) < 0) {
    const bool awaits_reader = errno == ENXIO && is_pipe(path);
    if (!awaits_reader) throw system_failure((flags & O_ACCMODE) == O_RDONLY ? "open" : "write", name_);
    if (cancelled_ != nullptr && *cancelled_) throw Cancelled();
    poll(nullptr, 0, cancellation_delay_ms);
  }
  struct stat status{};
  fstat(descriptor_, &status);
  if (S_ISREG(status.st_mode)) size_ = status.st_size;
}

LocalFile::~LocalFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void LocalFile::wait_for(short events) const {
  if (size_) return;
  pollfd request{descriptor_, events, 0};
  while (poll(&request, 1, cancellation_delay_ms) <= 0) {
    if (cancelled_ != nullptr && *cancelled_) throw Cancelled();
  }
}

size_t LocalFile::read(char* out, size_t capacity) {
  while (true) {
    wait_for(POLLIN);
    const ssize_t count = ::read(descriptor_, out, capacity);
    if (count >= 0) {
      position_ += count;
      return count;
    }
    if (errno != EINTR && errno != EAGAIN) throw system_failure("read", name_);
  }
}

void LocalFile::write(std::string_view bytes) {
  for (size_t done = 0; done < bytes.size();) {
    wait_for(POLLOUT);
    const ssize_t count = ::write(descriptor_, &bytes[done], bytes.size() - done);
    if (count >= 0) {
      done += count;
    } else if (errno != EINTR && errno != EAGAIN) {
      if (size_ && done > 0) take_back(descriptor_, static_cast<off_t>(done));
      throw system_failure("write", name_);
    }
  }
}

void LocalFile::close() {
  if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0) throw system_failure("write", name_);
}

void LocalFile::read_at(uint64_t offset, char* out, size_t size) const {
  for (size_t done = 0; done < size;) {
    const ssize_t count = pread(descriptor_, out + done, size - done, static_cast<off_t>(offset + done));
    if (count == 0) throw environment("cannot read \"{}\": it is shorter than expected", name_);
    if (count < 0 && errno != EINTR) throw system_failure("read", name_);
    if (count > 0) done += count;
  }
}

void LocalFile::write_at(uint64_t offset, std::string_view bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (count < 0 && errno != EINTR) throw system_failure("write", name_);
    if (count > 0) done += count;
  }
}

std::string read_small_file(const std::string& path) {
  constexpr size_t largest = size_t{128} << 20;
  return LocalFile(path, O_RDONLY, path).read_all(largest);
}

}  // namespace samovar
