#include "base/stop_signals.hpp"

#include <unistd.h>

#include <chrono>
#include <csignal>

namespace samovar {
namespace {

// Ignored by default, and no part of a run.
constexpr int wake_up = SIGURG;
// `timeout` signals the process and then its group, which is one request.
constexpr std::chrono::seconds echo_time(1);

}  // namespace

StopSignals::StopSignals() {
  // A closed pipe and a file past `ulimit -f` are errors of a write.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, wake_up);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction current{};
    if (sigaction(number, nullptr, &current) == 0 && current.sa_handler != SIG_IGN) sigaddset(&signals, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  listener_ = std::thread([this, signals] {
    std::chrono::steady_clock::time_point first;
    for (int number = 0; sigwait(&signals, &number) == 0 && !is_ending_;) {
      if (number == wake_up) continue;
      const auto now = std::chrono::steady_clock::now();
      if (exit_code_ == 0) {
        first = now;
        exit_code_ = 128 + number;
        stop_.request_stop();
      } else if (now - first > echo_time) {
        _exit(exit_code_);
      }
    }
  });
}

StopSignals::~StopSignals() {
  is_ending_ = true;
  pthread_kill(listener_.native_handle(), wake_up);
  listener_.join();
}

}  // namespace samovar
