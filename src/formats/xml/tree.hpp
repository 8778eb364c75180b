#pragma once

#include "formats/xml/parser.hpp"

namespace samovar::xml {

// A node's place in document order. The root is 0.
using NodeId = uint32_t;

enum class NodeKind : uint8_t { Root, Element, Attribute, Namespace, Text, CData, Comment, Instruction };

// A document, or the part of it that was read and not dropped again. An element is followed by its attributes and
// namespace declarations, and then by its content.
class Tree final : public Handler {
 public:
  // Past `memory_limit` bytes, it throws BadDocument.
  explicit Tree(size_t memory_limit, bool keeps_comments = true);

  void clear();
  // For the lines of nodes.
  void follow(std::function<uint64_t()> current_line) { current_line_ = std::move(current_line); }

  NodeId size() const { return static_cast<NodeId>(nodes_.size()); }
  NodeKind kind(NodeId id) const { return nodes_[id].kind; }
  bool is_attribute(NodeId id) const { return kind(id) == NodeKind::Attribute || kind(id) == NodeKind::Namespace; }
  bool is_text(NodeId id) const { return kind(id) == NodeKind::Text || kind(id) == NodeKind::CData; }
  NodeId parent(NodeId id) const { return nodes_[id].parent; }
  // The first node that does not lie inside it.
  NodeId end(NodeId id) const { return std::min(nodes_[id].end, size()); }
  // end() if it has none.
  NodeId first_child(NodeId id) const { return id + 1 + nodes_[id].attributes; }
  uint32_t line(NodeId id) const { return nodes_[id].line; }

  // With its prefix.
  std::string_view name(NodeId id) const { return {text_.data() + nodes_[id].text, nodes_[id].name_size}; }
  // Of a node that is neither the root nor an element.
  std::string_view value(NodeId id) const {
    return {text_.data() + nodes_[id].text + nodes_[id].name_size, nodes_[id].value_size};
  }
  // XPath's string value, which may lie in `scratch`.
  std::string_view string_value(NodeId id, std::string& scratch) const;

  // An xmlns="..." is in force at this element.
  bool has_default_namespace(NodeId id) const { return nodes_[id].has_default_namespace; }
  // The declaration in force at a node for a prefix with its colon, or for "". 0 if there is none.
  NodeId declaration(NodeId id, std::string_view prefix) const;
  std::string_view namespace_uri(NodeId id) const;

  // The innermost element that has not ended.
  NodeId open_element() const { return open_; }
  // Drops a complete node and all after it.
  void drop_from(NodeId id);

  void start_element(const char* name, const char** attributes) override;
  void end_element() override;
  void text(std::string_view piece) override;
  void cdata(bool starts) override;
  void comment(std::string_view text) override;
  void instruction(std::string_view target, std::string_view data) override;

 private:
  struct Node {
    uint32_t text, name_size, value_size;
    NodeId parent, end;
    uint32_t attributes, line;
    NodeKind kind;
    bool has_default_namespace;
  };

  Node& add(NodeKind kind, std::string_view name, std::string_view value);
  void store(std::string_view bytes);

  std::vector<Node> nodes_;
  Buffer text_;
  size_t text_size_ = 0, memory_limit_;
  std::function<uint64_t()> current_line_;
  NodeId open_ = 0;
  bool keeps_comments_, is_in_text_ = false;
};

// Reads a whole document into `tree`.
void parse_into(Tree& tree, std::string_view document);

}  // namespace samovar::xml
