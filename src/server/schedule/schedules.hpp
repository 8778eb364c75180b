#pragma once

#include "server/queue.hpp"

namespace samovar::server {

// The stored schedules. Thread-safe.
class Schedules {
 public:
  Schedules(Store& store, Queue& queue, const Workspace& workspace, const Secrets& secrets)
      : store_(store), queue_(queue), workspace_(workspace), secrets_(secrets) {}

  // Each with `next`, its coming times, and `last`, its latest run.
  Json list() const;
  // Refuses a name that is not known.
  Json definition(const std::string& name) const;
  void save(Json schedule);
  void remove(const std::string& name);

  // For version control. Loading takes all or nothing, and with `replaces` removes the others.
  std::string exported() const;
  void load(const Json& file, bool replaces);

 private:
  void refuse_circle(const Json& schedule) const;

  Store& store_;
  Queue& queue_;
  const Workspace& workspace_;
  const Secrets& secrets_;
};

// The next few firings of a cron or interval schedule, after `first`.
Json coming_times(const Json& schedule, std::optional<int64_t> first);

}  // namespace samovar::server
