#pragma once

#include "data/value_settings.hpp"
#include "expr/expression.hpp"

namespace samovar::fn {

// As the toString of the Java object that holds the value: "1.0E7", "true", "Tue Mar 05 07:08:00 UTC 2024".
Expr java_text(const Expr& value, const ValueSettings& settings);

}  // namespace samovar::fn
