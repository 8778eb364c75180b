#pragma once

#include "clover/metadata.hpp"
#include "operators/group.hpp"

namespace samovar::clover {

// One function of AGGREGATE: the aggregates that it needs, and its value from theirs.
struct BoundFunction {
  std::vector<Aggregate> aggregates;
  std::function<Expr(std::span<const Expr> results)> value;
};

struct FunctionCall {
  std::string name;
  Expr subject;  // Null for count(), and then so is `source`.
  const FieldMetadata* source;
  const FieldMetadata& target;
  const std::string& charset;
  Stream* sorted_rows;  // The input, if its groups are adjacent. A function may add fields to it.
};

// Throws for an unknown function, and for one that does not take the source's type.
BoundFunction bind_function(const FunctionCall& call, Builder& builder);

// The value in the field's type, fitted. Between numeric types, digits that the field has no room for are cut.
Expr assigned(const Expr& value, const FieldMetadata& field, const ValueSettings& settings);

}  // namespace samovar::clover
