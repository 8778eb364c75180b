#pragma once

#include <string_view>

#include "base/instruction_set.hpp"

namespace samovar {

// The size of the longest start of `text` that is well-formed UTF-8.
size_t valid_utf8_size(std::string_view text, InstructionSet set = instruction_sets().back());

}  // namespace samovar
