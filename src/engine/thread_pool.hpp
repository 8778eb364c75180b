#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace samovar {

// The threads that compute. Tasks start in order, never wait for each other and never throw. A thread starts only when
// there is work for it, so a small run stays quick.
class ThreadPool {
 public:
  explicit ThreadPool(size_t size) : size_(size) {}
  ~ThreadPool();

  // The cores that this process may use.
  static size_t default_size();

  size_t size() const { return size_; }
  void submit(std::function<void()> task);

 private:
  void work();

  const size_t size_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> tasks_;
  std::vector<std::thread> threads_;
  size_t idle_ = 0;
  bool ending_ = false;
};

}  // namespace samovar
