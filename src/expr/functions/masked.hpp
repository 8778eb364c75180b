#pragma once

#include "data/value_settings.hpp"
#include "expr/expression.hpp"

// Java's DecimalFormat and SimpleDateFormat where the mask is an expression. `format` gives the locale, the zone and
// whether dates are lenient.
namespace samovar::fn {

// A number or a date as text.
Expr write_masked(const Expr& value, const Expr& mask, const Format& format, const ValueSettings& settings);
// Fails the rows that do not fit.
Expr read_date(const Expr& text, const Expr& mask, const Format& format, const ValueSettings& settings);

}  // namespace samovar::fn
