#pragma once

#include "formats/xml/xpath.hpp"

namespace samovar::xml {

// The elements that a document is read in, one at a time. Paths give the same on a tree of one such piece and the start
// tags around it as on the whole document.
struct Pieces {
  std::vector<XPathStep> steps;  // Tests for the elements from the top down to a piece. None: the whole document.
  bool at_any_depth = false;     // The one step may match anywhere. Only outermost matches are pieces.
  bool are_rows = false;         // The loop path selects exactly the pieces.
};

// The smallest pieces that hold all that a loop path reads, and all that `fields` read from the nodes that it selects.
Pieces smallest_pieces(const XPath& loop, std::span<const XPath> fields);

}  // namespace samovar::xml
