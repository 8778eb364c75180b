#pragma once

#include <bit>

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

// What it gives for one integer or date.
Column encode_integers(const Column& column, size_t rows, bool descending = false);

// For `explain`: `state, amount descending`.
std::string describe(const Key& key);

// A number that orders as Java's Double.compare does: -0 is below 0, and NaN above all.
inline int64_t ordered_bits(double value) {
  const auto bits = std::bit_cast<int64_t>(value);
  return (bits & INT64_MAX) > 0x7FF0'0000'0000'0000 ? INT64_MAX : bits ^ ((bits >> 63) & INT64_MAX);
}

}  // namespace samovar
