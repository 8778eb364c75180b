#pragma once

#include <list>

#include "engine/plan.hpp"

// What a run has done so far.
namespace samovar {

struct StepCounts {
  struct Port {
    size_t number;
    uint64_t rows, bytes;
  };

  std::string name, type;
  size_t copy = 0;
  int phase = 0;
  std::vector<Port> inputs, outputs;
  uint64_t read = 0, written = 0, rejected = 0;  // On hops.
  uint64_t input = 0, output = 0, updated = 0;   // From and to the outside.
  std::chrono::steady_clock::time_point last_active;
  std::chrono::steady_clock::duration busy_time{};
};

// One for each step or copy of the document.
std::vector<StepCounts> step_counts(const Plan& plan);

// The work that is under way, for another thread to show. Thread-safe.
class Progress {
  struct Item {
    std::string name;
    const Plan* plan;
    std::chrono::steady_clock::time_point start;
  };

 public:
  struct State {
    std::string name;
    double seconds = 0;
    uint64_t rows_in = 0, rows_out = 0;
    uint64_t bytes_done = 0, bytes_total = 0;
  };

  // Some work, with or without a plan, is under way while this lives. `progress` may be null.
  class Activity {
   public:
    Activity(Progress* progress, std::string name, const Plan* plan = nullptr);
    Activity(const Activity&) = delete;
    Activity& operator=(const Activity&) = delete;
    ~Activity();

   private:
    Progress* progress_;
    std::list<Item>::iterator item_;
  };

  // Of the first plan that is running, or else of the latest activity.
  std::optional<State> current() const;
  // The start and the counts of the outermost work, if that is a plan.
  std::pair<std::chrono::steady_clock::time_point, std::vector<StepCounts>> root_steps() const;

  struct Entry {
    std::string_view name, type, document;
    size_t depth;  // How many runs are above its job.
  };
  // Told when a job's entry starts. It returns what is told the result. Set it before the run.
  std::function<std::function<void(bool)>(const Entry&)> on_entry;
  // Told of each plan that has run, on its thread.
  std::function<void(const Plan&)> on_plan_end;

 private:
  mutable std::mutex mutex_;
  std::list<Item> items_;
};

}  // namespace samovar
