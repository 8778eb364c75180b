#pragma once

#include "engine/plan.hpp"
#include "expr/expression.hpp"

// Between columns and rows, by position.
namespace samovar {

struct Unpivoted {
  Field field;
  std::vector<Expr> values;  // One for each output row of an input row.
};

// Each row several times, followed by fields whose values differ between them. All have the same number of values.
Stream unpivot(Builder& builder, const Stream& input, const std::vector<Unpivoted>& fields);

// One row for each `count` consecutive rows: the last of them, followed by `count` fields with each one's value in
// `column`. A shorter group at the end is filled with nulls.
Stream flatten(Builder& builder, const Stream& input, ColumnIndex column, size_t count);

}  // namespace samovar
