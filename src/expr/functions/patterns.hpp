#pragma once

#include "expr/expression.hpp"

// Java's regular expressions (see regex/java_regex.hpp). A pattern that is a constant and malformed throws here.
namespace samovar::fn {

// Whether the whole text matches.
Expr matches(const Expr& text, const Expr& pattern);
// Whether a part of it does.
Expr has_match(const Expr& text, const Expr& pattern);
Expr replace_matches(const Expr& text, const Expr& pattern, const Expr& replacement, bool all = true);

}  // namespace samovar::fn
