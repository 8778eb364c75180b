#pragma once

#include "clover/component.hpp"

namespace samovar::clover {

// A sequence or a lookup table, as <Global> declares it.
struct Declaration {
  // Finds the element `tag` by its id, or else by its name. Throws if there is none. `file_attribute` may name a
  // properties file that holds the other attributes.
  Declaration(const Graph& graph, std::string_view tag, std::string_view name, std::string_view file_attribute);

  XmlElement element;
  std::string id, type;
  bool is_external = false;
};

}  // namespace samovar::clover
