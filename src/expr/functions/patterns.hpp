#pragma once

#include "expr/expression.hpp"

// Java's regular expressions (see regex/java_regex.hpp). A pattern that is a constant and malformed throws here.
namespace samovar::fn {

// Whether the whole text matches.
Expr matches(const Expr& text, const Expr& pattern);
// Whether a part of it does.
Expr has_match(const Expr& text, const Expr& pattern);
Expr replace_matches(const Expr& text, const Expr& pattern, const Expr& replacement, bool all = true);

// For each group, its text in a match of the whole text. Null where it takes no part, and where there is no match.
struct Captures {
  Expr is_match;
  std::vector<Expr> groups;
};
Captures capture(const Expr& text, std::string_view pattern);

// Of the parts that Java's String.split gives. An index past them fails the row.
Expr split_count(const Expr& text, const Expr& pattern, const Expr& limit);
Expr split_part(const Expr& text, const Expr& pattern, const Expr& limit, const Expr& index);

}  // namespace samovar::fn
