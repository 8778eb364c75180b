#pragma once

#include "clover/component.hpp"
#include "document/xml.hpp"

namespace samovar::clover {

// The XML that says how a tree and records correspond. A component's options derive from this.
struct MappingOptions {
  std::string mapping;
  FilePath mapping_url;

  template <class T>
  static void describe(OptionSet<T>& set) {
    set.add("mapping", &T::mapping).doc("The mapping.");
    set.add("mappingURL", &T::mapping_url).doc("File with the mapping, instead.");
  }

  // Its top element.
  XmlElement load(const NodeContext& node) const;
};

// "" if there is none.
std::string attribute_of(const XmlElement& element, std::string_view name);
// The parts of a list with semicolons, trimmed.
std::vector<std::string> listed_in(std::string_view list);
// From a list such as a="urn:a";b="urn:b", the attributes xmlns:a and xmlns:b. One without a prefix is left out.
NamedValues namespace_attributes(std::string_view list);

}  // namespace samovar::clover
