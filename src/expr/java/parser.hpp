#pragma once

#include "expr/java/value.hpp"
#include "expr/source_text.hpp"

namespace samovar::java {

struct Scope {
  const ValueSettings& settings;
  // The value of an identifier or of a whole `${...}`. Nothing if there is none.
  std::function<std::optional<Value>(std::string_view name)> find;
  std::vector<std::string> names;  // For suggestions.
};

// Reads one expression and stops after it. Errors give the line and column; they are `unsupported` for valid Java
// outside the subset.
Value parse_expression(SourceText& source, const Scope& scope);

// The expression is all of the text.
Value compile(std::string_view text, const Scope& scope);

}  // namespace samovar::java
