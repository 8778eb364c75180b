#pragma once

#include "expr/java/value.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {

// A Java expression whose result must be of this type. `finish` gets what the native compiler makes of it. One that is
// outside the native subset runs on the JVM.
Expr natively_or_on_jvm(const std::string& source, Type type, const Fields& fields, const StepContext& step,
                        const std::function<Expr(const java::Value&)>& finish);

}  // namespace samovar::kettle
