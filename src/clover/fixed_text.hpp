#pragma once

#include "clover/metadata.hpp"
#include "expr/expression.hpp"

namespace samovar::clover {

struct Padding {
  std::string charset;  // The width counts its bytes. Empty: it counts UTF-16 units.
  char filler = ' ';
  bool aligns_right = false;
};

// The text of a field, padded or cut to `width`. A null is all filler. A number that would lose more than digits of its
// fraction fails its row.
Expr fixed_text(const Expr& text, const FieldMetadata& field, size_t width, const Padding& padding);

// The same for a field's heading.
std::string fixed_heading(const std::string& text, size_t width, const Padding& padding);

}  // namespace samovar::clover
