#pragma once

#include <unordered_map>

#include "formats/xml/escaping.hpp"
#include "formats/xml/tree.hpp"

namespace samovar::xml {

// Writes the nodes of a tree as markup.
struct TreeWriter {
  const Tree& tree;
  const Escaper& escaper;
  bool sorts_attributes = false;      // By name, after the namespace declarations.
  bool drops_empty_elements = false;  // Those that end up with neither attributes nor content.
  const std::unordered_map<NodeId, std::string>* additions = nullptr;  // Markup for the end of some elements.

  // An element also declares the namespaces that it uses and that were declared around it. A text is not escaped.
  void append(std::string& out, NodeId node) const;
};

}  // namespace samovar::xml
