#pragma once

#include "connect/javascript.hpp"
#include "kettle/javascript/compiler.hpp"

namespace samovar::kettle {

// Builds the expressions that compiler/lower.js describes.
CompiledStep::Lowered lowered_script(js::Value description, const Fields& input);

}  // namespace samovar::kettle
