#pragma once

#include "kettle/job_run.hpp"

namespace samovar::kettle {

// An entry that is about to run, with all that it needs to run again.
struct RestartPoint {
  Checkpoint::Task task;
  std::shared_ptr<const Variables> variables;  // Unset: the job's latest.
};

// Keeps track of what a job would have to do if it ended now. Thread-safe, and idle without JobHooks::save.
class JobJournal {
 public:
  using Id = uint64_t;

  JobJournal(const DocumentRun& job, const JobHooks& hooks)
      : job_(job), hooks_(hooks), initial_(job.variables()), initial_system_(job.family().system.get()) {}

  bool is_kept() const { return hooks_.save != nullptr; }
  // Work to do. What was added last comes first.
  Id add(RestartPoint point);
  void add_failed(const RestartPoint& point);
  // Takes the work off the list, and saves what is left.
  void finish(Id id);
  void forget_failures();

 private:
  Checkpoint checkpoint() const;

  const DocumentRun& job_;
  const JobHooks& hooks_;
  const std::shared_ptr<const Variables> initial_, initial_system_;
  std::mutex mutex_;
  Id next_id_ = 0;
  std::map<Id, RestartPoint, std::greater<>> open_;
  std::vector<RestartPoint> failed_;
};

}  // namespace samovar::kettle
