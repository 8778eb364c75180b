#pragma once

#include "server/queue.hpp"
#include "server/workers.hpp"

namespace samovar::server {

// Fires the schedules. A firing and its run are stored in one transaction, so neither is lost or doubled.
class Scheduler {
 public:
  Scheduler(Store& store, Queue& queue, const Workspace& workspace, Workers& workers)
      : store_(store), queue_(queue), workspace_(workspace), workers_(workers) {}

  // Call it a few times a second, from one thread.
  void tick();
  // For Queue::on_end.
  void note_end(const Json& run);

  // Reads its table, if it has one.
  Order order_of(const Json& schedule) const;

 private:
  void follow_clock(const Json& row);
  void watch_files(const Json& schedule);
  void pay_debt(const Json& schedule);
  bool is_busy(const Json& schedule) const;
  // Also when the run cannot be queued: that is then a failed run.
  void fire(const Json& schedule, const std::string& file, const std::function<void()>& note_firing);

  Store& store_;
  Queue& queue_;
  const Workspace& workspace_;
  Workers& workers_;
  int64_t watched_ = 0;
  std::map<std::string, std::map<std::string, std::string>> stamps_;  // At the last look, by schedule and file.
};

}  // namespace samovar::server
