#pragma once

#include "engine/plan.hpp"
#include "expr/expression.hpp"

namespace samovar {

struct Routes {
  std::vector<Stream> branches;  // For each condition, the rows for which it holds.
  Stream any;                    // The rows that took at least one branch, once each. Free unless it is read.
};

// The conditions are boolean, and null counts as false.
Routes route(Builder& builder, const Stream& input, std::vector<Expr> conditions);

Stream filter(Builder& builder, const Stream& input, Expr condition);

// Whether `op` is from one of these two, and no condition of it can fail.
bool routes_without_failing(const Operator& op);

// The selected rows of a batch, building only the wanted columns.
Batch select_wanted(const Batch& batch, std::span<const RowIndex> rows, const ColumnSet& wanted);

}  // namespace samovar
