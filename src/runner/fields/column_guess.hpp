#pragma once

#include <vector>

#include "data/field.hpp"
#include "data/value_settings.hpp"

namespace samovar {

// The readings that fit every value of a column of text: one, or several if the values do not tell, as between day
// and month. Digits that would lose something as a number, such as a leading zero, stay text.
std::vector<Field> guess_column(const std::vector<std::string>& values, const ValueSettings& settings);

}  // namespace samovar
