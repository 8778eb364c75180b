#pragma once

#include "engine/plan.hpp"

namespace samovar {

struct Counter {
  const void* scope;  // With the name, tells counters apart.
  std::string name;
  int64_t start, increment;
  int64_t limit;  // Past it, the counter starts again. It has no effect unless it lies ahead of the start.

  bool operator==(const Counter&) const = default;
};

// Appends the counter's next value to each row. If the plan already uses the counter, these rows get their values after
// all of those, so the result does not depend on timing.
Stream count_rows(Builder& builder, const Plan& plan, const Stream& input, Field field, const Counter& counter);

}  // namespace samovar
