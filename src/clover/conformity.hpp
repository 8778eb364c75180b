#pragma once

#include "expr/expression.hpp"

namespace samovar::clover {

// How APROX_MERGE_JOIN compares two texts.
struct Tolerance {
  int letters = 0;  // How many edits still count as some likeness.
  // Whether two letters differ when they are different letters in English, in the locale, but for case, and at all.
  // Each of these costs less than the one before.
  std::array<bool, 4> levels{};
  std::string locale;  // May be empty.
};

// 1 for equal texts, and less for each edit or swap of neighbours. Null counts as "".
Expr conformity(const Expr& a, const Expr& b, const Tolerance& tolerance);

// The number of edits between two texts. Where it passes the tolerance, one more than that.
using EditCounter = std::function<int64_t(std::string_view a, std::string_view b)>;
EditCounter edit_counter(const Tolerance& tolerance);

}  // namespace samovar::clover
