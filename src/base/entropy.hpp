#pragma once

#include <span>

namespace samovar {

// Random bytes that are fit for keys.
void fill_with_entropy(std::span<char> bytes);

}  // namespace samovar
