#include "connect/line_channel.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "base/error.hpp"

namespace samovar {

LineChannel::~LineChannel() { close(descriptor_); }

LineChannel LineChannel::from_parent() {
  if (fcntl(child_descriptor, F_SETFD, FD_CLOEXEC) != 0) throw invalid("only the server starts this command");
  fcntl(lock_descriptor, F_SETFD, FD_CLOEXEC);
  return LineChannel(child_descriptor);
}

std::optional<std::string> LineChannel::read(std::chrono::milliseconds patience) {
  for (size_t searched = taken_; !has_ended_;) {
    if (const size_t end = buffer_.find('\n', searched); end != std::string::npos) {
      const size_t begin = std::exchange(taken_, end + 1);
      return buffer_.substr(begin, end - begin);
    }
    searched = buffer_.erase(0, std::exchange(taken_, 0)).size();
    pollfd wanted{descriptor_, POLLIN};
    if (poll(&wanted, 1, static_cast<int>(patience.count())) <= 0) break;
    std::array<char, 65536> piece;
    const ssize_t size = recv(descriptor_, piece.data(), piece.size(), 0);
    if (size > 0) buffer_.append(piece.data(), size);
    has_ended_ = size == 0 || (size < 0 && errno != EINTR);
  }
  return std::nullopt;
}

void LineChannel::write(std::string line) const {
  for (std::string_view rest = line += '\n'; !rest.empty();) {
    const ssize_t size = send(descriptor_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (size < 0 && errno != EINTR) return;
    if (size > 0) rest.remove_prefix(size);
  }
}

void LineChannel::stop_writing() const { shutdown(descriptor_, SHUT_WR); }

ChildChannel::ChildChannel(std::vector<std::string> words, const std::string& folder, int lock, int output)
    : LineChannel(-1) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw system_failure("start", words[0]);
  descriptor_ = ends[0];
  const LineChannel theirs(ends[1]);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  if (output >= 0) posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  // By way of standard input, as `lock` may itself be one of the two descriptors.
  posix_spawn_file_actions_adddup2(&actions, lock, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], child_descriptor);
  posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, lock_descriptor);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, lock_descriptor + 1);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  std::vector<char*> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  const int failure = posix_spawn(&process_, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = failure;
  if (failure != 0) throw system_failure("start", words[0]);
}

ChildChannel::~ChildChannel() {
  signal(SIGKILL);
  if (process_ != 0) waitpid(process_, nullptr, 0);
}

void ChildChannel::signal(int number) const {
  if (process_ != 0) kill(-process_, number);
}

std::string ChildChannel::wait() {
  int status = 0;
  waitpid(std::exchange(process_, 0), &status, 0);
  return WIFSIGNALED(status) ? fmt::format("signal {}, {}", WTERMSIG(status), sigdescr_np(WTERMSIG(status)))
                             : fmt::format("exit status {}", WEXITSTATUS(status));
}

}  // namespace samovar
