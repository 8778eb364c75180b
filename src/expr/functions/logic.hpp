#pragma once

#include "expr/expression.hpp"

// The function library. Each header has builders of expressions and, where a front end needs them, the functions of
// one value behind them. Unless a comment says otherwise, a null argument gives null.
namespace samovar::fn {

Expr boolean(bool value);
Expr integer(int64_t value);
Expr number(double value);

// These count null as false and never give it. The right side fails only on rows where it decides the result.
Expr both(const Expr& left, const Expr& right);
Expr either(const Expr& left, const Expr& right);
Expr exactly_one(const Expr& left, const Expr& right);
Expr is_false(const Expr& value);

// Never null.
Expr is_null(const Expr& value, bool empty_is_null = false);
// `fallback` where `value` is null. Both have one type.
Expr if_null(const Expr& value, const Expr& fallback);
Expr null_if(const Expr& condition, const Expr& value);
// Fails every row that reaches it.
Expr failure(Type type, std::string message);
// Fails the rows where `value` is null.
Expr not_null(const Expr& value, std::string message);
// Whether computing `value` fails, which then does not fail the row. Never null.
Expr fails(const Expr& value);

}  // namespace samovar::fn
