#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace samovar {

// One end of a socket between two processes, which carries lines. One thread may read while another writes.
class LineChannel {
 public:
  // Where a child finds its end, and a lock that it holds for its parent as long as it lives.
  static constexpr int child_descriptor = 3, lock_descriptor = 4;

  explicit LineChannel(int descriptor) : descriptor_(descriptor) {}
  LineChannel(const LineChannel&) = delete;
  LineChannel& operator=(const LineChannel&) = delete;
  ~LineChannel();

  // The child's end. The programs that it starts inherit neither that nor the lock.
  static LineChannel from_parent();

  // Nothing if no whole line came in time, or if the other end has stopped writing.
  std::optional<std::string> read(std::chrono::milliseconds patience);
  bool has_ended() const { return has_ended_; }
  // Lines are dropped once the other end is gone.
  void write(std::string line) const;
  void stop_writing() const;

 protected:
  int descriptor_;

 private:
  std::string buffer_;
  size_t taken_ = 0;
  bool has_ended_ = false;
};

// A program in a process group of its own, and the channel to it. Destruction kills it.
class ChildChannel : public LineChannel {
 public:
  // `output` is a descriptor for its standard output, or -1.
  ChildChannel(std::vector<std::string> words, const std::string& folder, int lock, int output);
  ~ChildChannel();

  void signal(int number) const;
  // Waits for its end, and says how it came, such as "exit status 1".
  std::string wait();

 private:
  int process_ = 0;
};

}  // namespace samovar
