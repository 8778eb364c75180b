#pragma once

#include "server/store.hpp"

// What is known of runs, past and present.
namespace samovar::server {

// Neither held, queued nor running.
bool has_ended(const Json& run);

class History {
 public:
  explicit History(Store& store) : store_(store) {}

  // With its parameters and report. Refuses an id that is not known.
  Json run(int64_t id) const;
  // Newest first, without their reports. `filter` may have document, status, schedule, sweep, before and limit.
  Json runs(const Json& filter) const;
  // Some lines from number `from` on, each [time, level, subject, text]. None only at the end.
  Json log(int64_t id, int64_t from) const;
  // The starts and ends of job entries from number `from` on.
  Json entry_events(int64_t id, int64_t from) const;
  // The number of a sweep's rows by their status.
  Json sweep_counts(int64_t id) const;

  // Deletes some of what ended before that time, and says whether there is more.
  bool forget_before(int64_t time);

 private:
  Store& store_;
};

}  // namespace samovar::server
