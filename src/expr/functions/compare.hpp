#pragma once

#include "data/value_settings.hpp"
#include "expr/expression.hpp"

namespace samovar::fn {

// One bit each for less, equal, greater and unordered.
enum class Relation { Less = 1, Equal = 2, LessOrEqual = 3, Greater = 4, GreaterOrEqual = 6, NotEqual = 13 };

// Both sides have one type. Text orders by UTF-16 unit. Numbers compare as Java's operators do: NaN equals nothing.
Expr compare(Relation relation, const Expr& left, const Expr& right);

// In the order of an ascending sort: nulls are equal and lowest, and NaN is highest. Never null.
Expr compare_as_sorted(Relation relation, const Expr& left, const Expr& right, Ordering ordering,
                       const ValueSettings& settings);

// The place of the first key that equals a text, else the number of keys. Null counts as "".
Expr position_in(const Expr& text, const std::vector<std::string>& keys);
// The row of `table` at each position.
Expr value_at(const Expr& position, Column table);

}  // namespace samovar::fn
