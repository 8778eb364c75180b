#include "runner/run_trace.hpp"

#include <algorithm>

namespace samovar {

void RunTrace::add(const Plan& plan) {
  constexpr size_t most_files = 10'000;
  uint64_t most_rows = 0;
  for (const StepCounts& step : step_counts(plan)) most_rows = std::max({most_rows, step.read, step.written});
  rows += most_rows;
  for (std::string& path : plan.run.files.written()) {
    const auto place = std::ranges::lower_bound(files, path);
    if (files.size() < most_files && (place == files.end() || *place != path)) files.insert(place, std::move(path));
  }
}

}  // namespace samovar
