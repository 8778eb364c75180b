#pragma once

#include "engine/plan.hpp"
#include "expr/expression.hpp"

namespace samovar {

struct Splitting {
  struct Part {
    std::string prefix;
    bool drops_prefix = false;
  };

  std::string delimiter;  // Empty: the whole text is one part.
  std::string enclosure;  // A delimiter after an odd number of these does not split.
  bool drops_enclosure = false;
  std::vector<Part> parts;
  bool by_prefix = false;  // Each column takes the first part that starts with its prefix, not the one at its place.
};

// Adds a string field for each of the splitting's parts, which is null where that part is missing or empty.
Stream split_into_columns(Builder& builder, const Stream& input, Expr text, Splitting splitting);

// A row for each part of the text, followed by the part and by its place among them from 0. Null is one empty part.
Stream split_into_rows(Builder& builder, const Stream& input, Expr text, const std::string& delimiter, bool is_pattern);

}  // namespace samovar
