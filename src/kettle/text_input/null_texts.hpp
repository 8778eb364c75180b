#pragma once

#include "data/value_settings.hpp"
#include "expr/expression.hpp"

namespace samovar::kettle {

struct NullTexts {
  std::string null_if, if_null;
  bool keeps_empty = false;  // As in steps that read no file: "" and `null_if` itself are the empty string too.
};

// A field's text, in which empty is null, after Text file input's rules. `null_if` itself is null. In another case or
// with blanks after it, it is the empty string, and so are blanks alone if there is no `null_if`. All of those become
// `if_null` if there is one.
Expr with_null_texts(const Expr& text, const Field& field, NullTexts texts, const ValueSettings& settings);

}  // namespace samovar::kettle
