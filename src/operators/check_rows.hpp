#pragma once

#include "engine/plan.hpp"
#include "expr/expression.hpp"

namespace samovar {

// Fails the rows for which one of `checks` fails. Good and rejected rows have only the first `kept` fields, so the
// others can hold what the checks need.
Stream check_rows(Builder& builder, const Stream& input, std::vector<Expr> checks, size_t kept);

}  // namespace samovar
