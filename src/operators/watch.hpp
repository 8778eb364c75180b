#pragma once

#include "engine/plan.hpp"
#include "expr/expression.hpp"

namespace samovar {

// Looks at rows in order, to log them or to end the run.
struct Watcher {
  enum class Next { Continue, StopLooking, StopSources };
  // A row's texts; nothing for null.
  using Texts = std::span<const std::optional<std::string_view>>;

  std::string description;
  std::vector<Expr> texts;
  uint64_t skipped_rows = 0;
  // Rows count from 1. May throw to end the run.
  std::function<Next(uint64_t number, Texts texts)> look;
  // Whether the rows after StopSources still pass.
  bool drains = false;
};

// Passes the rows on.
Stream watch(Builder& builder, const Stream& input, Watcher watcher);

}  // namespace samovar
