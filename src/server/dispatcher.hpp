#pragma once

#include <thread>

#include "server/queue.hpp"
#include "server/spark_link.hpp"
#include "server/workers.hpp"

namespace samovar::server {

// Gives the queue's runs to workers, a limited number at once, and sees each to its end. Thread-safe.
class Dispatcher {
 public:
  // `state_folder` takes what a run prints.
  Dispatcher(Store& store, Queue& queue, Workers& workers, SparkLink& spark, const Secrets& secrets,
             std::filesystem::path state_folder)
      : store_(store),
        queue_(queue),
        workers_(workers),
        spark_(spark),
        secrets_(secrets),
        state_folder_(std::move(state_folder)) {}

  void start(size_t concurrency);
  // Interrupts the runs, and waits for them.
  void shut_down();

  void stop(int64_t id);
  // Halts a run, or lets it go on. False if it is not running.
  bool toggle_pause(int64_t id);
  // {steps, paused} of a run that is under way, else null.
  Json progress(int64_t id) const;
  // What a run with the option keeps_output printed. It is gone afterwards.
  std::string take_output(const Json& run) const;
  // Since the start, by status.
  std::map<std::string, uint64_t> ended_counts() const;

 private:
  struct Live {
    Json steps = Json::array();
    bool wants_stop = false, is_paused = false;
  };
  class Supervision;

  void work(const std::stop_token& stop);

  Store& store_;
  Queue& queue_;
  Workers& workers_;
  SparkLink& spark_;
  const Secrets& secrets_;
  const std::filesystem::path state_folder_;
  mutable std::mutex mutex_;
  std::map<int64_t, Live> live_;
  std::map<std::string, uint64_t> ended_;
  std::vector<std::jthread> threads_;
};

}  // namespace samovar::server
