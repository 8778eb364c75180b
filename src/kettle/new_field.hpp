#pragma once

#include "data/field.hpp"
#include "data/value_settings.hpp"

namespace samovar::kettle {

// A field as a step makes it when it has no option for the format. A number gets the default mask, so it is never
// padded.
Field new_field(std::string name, Type type, const ValueSettings& settings);
// An Integer with Kettle's usual length of 10.
Field count_field(std::string name, const ValueSettings& settings);

// The precision that Kettle reports, which some types fix.
int precision_of(const Field& field);

}  // namespace samovar::kettle
