#pragma once

#include <atomic>
#include <stop_token>
#include <thread>

namespace samovar {

// While it lives, SIGINT, SIGTERM and SIGHUP ask the run to stop, and a second one ends the process. A signal that the
// process was told to ignore, as by nohup, stays ignored. Make it before any other thread starts.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();

  std::stop_token token() const { return stop_.get_token(); }
  // As a shell reports a signal: 130 for SIGINT. 0 if none came.
  int exit_code() const { return exit_code_; }

 private:
  std::stop_source stop_;
  std::atomic<int> exit_code_ = 0;
  std::atomic<bool> is_ending_ = false;
  std::thread listener_;
};

}  // namespace samovar
