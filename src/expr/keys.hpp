#pragma once

#include "expr/fields.hpp"

// Sorts, groups and joins never compare values. They compare keys: bytes that order as a row's values do.
namespace samovar {

struct KeyPart {
  Expr value;
  Ordering ordering;
};
using Key = std::vector<KeyPart>;

// These fields, each in its own ordering.
Key key_of(const Fields& fields, const std::vector<ColumnIndex>& columns);

// Binary, and never null. Nulls are equal and lowest. Text orders by UTF-16 unit, and binary values by their length
// first. Keys of two streams can be compared if their parts have the same types and orderings.
Expr encode_key(const Key& key, const ValueSettings& settings);

// For `explain`: `state, amount descending`.
std::string describe(const Key& key);

// A number that orders as Java's Double.compare does: -0 is below 0, and NaN above all.
int64_t ordered_bits(double value);

}  // namespace samovar
