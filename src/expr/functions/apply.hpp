#pragma once

#include "expr/lift.hpp"

// Ways to turn a function of one value into an expression, beside lift().
namespace samovar::fn {

// As lift(), for a plain function. All functions of one signature share one compiled loop, at the price of an indirect
// call for each value.
template <class Result, class... Parameters, class... Arguments>
Expr apply(std::string name, Purity purity, Result (*function)(Parameters...), const Arguments&... arguments) {
  return lift(std::move(name), purity, [function](Parameters... values) { return function(values...); }, arguments...);
}

// The same for a function that never fails.
template <class Result, class... Parameters, class... Arguments>
Expr apply(std::string name, Result (*function)(Parameters...), const Arguments&... arguments) {
  return fn::apply(std::move(name), Purity::Total, function, arguments...);
}

}  // namespace samovar::fn
