#pragma once

#include <optional>

#include "base/instruction_set.hpp"
#include "data/text.hpp"

namespace samovar::delimited {

// Where the cells of one column are in a text that lies in a Buffer. Cell `row` lies after the offset
// `bounds[row * step]`, which may be -1, up to the offset that follows it in `bounds`. One that would end before it
// starts is empty.
struct CellBounds {
  const char* text;
  const int32_t* bounds;
  size_t step;
  std::optional<char> quote;  // A cell that starts with it loses its first and last bytes.
};

// Returns whether any is empty.
bool cut_cells(const CellBounds& cells, size_t rows, Text* out, InstructionSet set);

}  // namespace samovar::delimited
