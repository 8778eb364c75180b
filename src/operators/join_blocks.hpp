#pragma once

#include "engine/plan.hpp"
#include "expr/expression.hpp"

namespace samovar {

// The texts of so many rows at a time, in one value.
struct TextBlocks {
  Expr text;  // Of each row.
  std::string before, between, after;
  uint64_t rows = 0;  // 0 for all.
  Field field;
};

// A row for each block: its last row with the value appended. A block that is not full has nulls instead of that row.
Stream join_blocks(Builder& builder, const Stream& input, TextBlocks blocks);

}  // namespace samovar
