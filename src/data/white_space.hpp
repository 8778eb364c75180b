#pragma once

#include <string_view>

#include "data/field.hpp"

namespace samovar {

// Whether a byte can be the first or last one of white space.
constexpr bool may_be_white_space(char byte) { return static_cast<signed char>(byte) <= ' '; }

// Removes what Java's Character.isWhitespace accepts: U+3000 is white space, and a no-break space is not.
std::string_view without_white_space(std::string_view text, Trim sides);

}  // namespace samovar
