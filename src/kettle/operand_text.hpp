#pragma once

#include "kettle/step.hpp"

namespace samovar::kettle {

// The text that Kettle matches a value by: integers, numbers and dates ignore their field's mask.
Expr text_for_matching(const Operand& operand, const ValueSettings& settings);

// A field that must be a String.
Operand require_text(const Fields& fields, const InputField& field);
// The listed fields, or all if none is.
std::vector<Operand> listed_or_all(const Fields& fields, const std::vector<InputField>& listed);

}  // namespace samovar::kettle
