#pragma once

#include "expr/expression.hpp"

namespace samovar::fn {

// Gives what a kernel would for a whole batch in which no row fails, or nothing.
using Shortcut = std::function<std::optional<Column>(std::span<const Column> arguments, size_t rows)>;

// The call `general`, which tries a quicker way first.
inline Expr with_shortcut(const Expr& general, Shortcut shortcut) {
  if (general->kind != ExprNode::Kind::Call) return general;
  return call(general->name, general->type, general->purity, general->arguments,
              [kernel = general->kernel, shortcut = std::move(shortcut)](std::span<const Column> arguments, size_t rows,
                                                                         RowErrors& errors) {
                std::optional<Column> result = rows > 1 ? shortcut(arguments, rows) : std::nullopt;
                return result ? *std::move(result) : kernel(arguments, rows, errors);
              });
}

}  // namespace samovar::fn
