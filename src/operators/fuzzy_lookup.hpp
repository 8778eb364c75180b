#pragma once

#include "engine/plan.hpp"

namespace samovar {

struct FuzzyRule {
  // Of a lookup row's key and a main row's, in UTF-16. Without it, keys must be equal.
  double (*measure)(std::u16string_view, std::u16string_view) = nullptr;
  bool is_distance = false;  // A count of edits: lower is better, and never below the difference in length.
  double least = 0, most = 0;
  // If set, the result lists all texts in range instead of the best row.
  std::optional<std::string> separator;
};

// The last column of `main` is its key. `lookup`, which is held in memory, starts with its key and its text. Each main
// row gets the columns of the best lookup row, with the measure, a number, in place of the key. Of equally good rows
// the first wins, and a similarity of 0 is no match.
Stream fuzzy_lookup(Builder& builder, const Stream& main, const Stream& lookup, FuzzyRule rule);

}  // namespace samovar
