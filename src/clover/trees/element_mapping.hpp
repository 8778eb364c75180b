#pragma once

#include "clover/trees/tree_records.hpp"
#include "formats/xml/xpath.hpp"

// The mappings of XML_EXTRACT and JSON_EXTRACT, which go by the names of elements.
namespace samovar::clover {

struct ElementMapping {
  struct Name {
    std::string local;       // Or "." for the element's text, "+" for its XML, "-" for that of its content.
    std::string name_space;  // Empty fits any.
  };
  // From an attribute or an element to a field.
  struct Source {
    Name name;
    size_t field;
    bool is_explicit;
  };
  // The same from the element of a mapping further up.
  struct Inherited {
    size_t levels_up, remembered, field;
  };

  Name element;
  std::shared_ptr<const RecordTarget> target;
  bool fills_parent = false;  // `target` is then the parent's.
  std::multimap<std::string, Source, std::less<>> sources;
  std::vector<Name> remembered;  // For the mappings below.
  std::vector<Inherited> inherited;
  int64_t skipped = 0, most = INT64_MAX;
  std::vector<ElementMapping> children;
};

// A mapping without an element, whose children are those of the document. Adds to `targets`.
ElementMapping element_mappings(const XmlElement& top, const xml::Prefixes& prefixes, NodeContext& node,
                                RecordTargets& targets);

}  // namespace samovar::clover
