#pragma once

#include "data/field.hpp"
#include "document/options.hpp"

// The words that Kettle's documents use for the properties of a field.
namespace samovar::kettle {

// For an option whose type may be left open. Only ever the value of such an option.
constexpr Type no_type = static_cast<Type>(-1);

const Choices<Type>& type_names();
const Choices<Trim>& trim_names();

}  // namespace samovar::kettle
