#pragma once

#include "kettle/step.hpp"

namespace samovar::kettle {

// One copy of another step of the same document, whose end a step waits for. No hop need join the two.
class WatchedStep {
 public:
  // Empty if no such step runs. Throws for the step itself and for one that it feeds.
  static std::optional<WatchedStep> find(const StepContext& watcher, const StepName& name, int64_t copy);
  // Throws if no such step runs.
  static WatchedStep require(const StepContext& watcher, const StepName& name, int64_t copy);

  // Returns its record, once it has finished.
  const StepRecord& wait(Ports& ports) const;

 private:
  WatchedStep(const Plan& plan, Place place, size_t copy) : plan_(&plan), place_(std::move(place)), copy_(copy) {}

  const Plan* plan_;
  Place place_;
  size_t copy_;
};

}  // namespace samovar::kettle
