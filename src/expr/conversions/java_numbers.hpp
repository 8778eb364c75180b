#pragma once

#include "expr/expression.hpp"

namespace samovar::conversions {

// Reads an Integer, a Number or a Decimal as Java does without a mask. Blank text is null.
Expr read_java_number(const Expr& text, Type to, Trim sides);

}  // namespace samovar::conversions
