#pragma once

#include "formats/xml/tree_writer.hpp"
#include "formats/xml/xpath.hpp"

namespace samovar::xml {

// A document that others are added to, each at the end of the element that a path finds for its key. Used by one
// thread. Throws BadDocument for the XML, and Error for the path.
class Grafting {
 public:
  struct Rules {
    XPath path;  // $0 is the key.
    Escaper escaper;
    bool drops_empty_elements;
    size_t memory_limit;
  };

  Grafting(const Rules& rules, std::string_view document);

  // Whether the path finds an element, which may be one that was added.
  bool finds(const std::string& key);
  // The key must have been found.
  void add(const std::string& key, std::string_view document);
  std::string markup() const { return markup(rules_.drops_empty_elements); }

 private:
  void load(std::string_view document);
  void index_keys();
  bool search(const std::string& key);
  std::string markup(bool drops_empty_elements) const;

  const Rules& rules_;
  Tree tree_, part_;
  Parser part_parser_{part_};
  XPathEvaluator evaluator_{tree_, true};
  std::unordered_map<std::string, NodeId> places_;
  std::unordered_map<NodeId, std::string> additions_;
  size_t added_bytes_ = 0;
};

}  // namespace samovar::xml
