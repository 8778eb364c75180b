#include "formats/xml/tree.hpp"

#include <algorithm>

namespace samovar::xml {
namespace {

constexpr NodeId still_open = UINT32_MAX;

}  // namespace

// Growing takes up to three times the room in use.
Tree::Tree(size_t memory_limit, bool keeps_comments)
    : text_(1024), memory_limit_(std::min<size_t>(memory_limit / 2, UINT32_MAX)), keeps_comments_(keeps_comments) {
  clear();
}

void Tree::clear() {
  nodes_.assign(1, {.end = still_open, .line = 1, .kind = NodeKind::Root});
  text_size_ = open_ = 0;
  is_in_text_ = false;
}

inline void Tree::store(std::string_view bytes) {
  if (text_size_ + bytes.size() + (nodes_.size() * sizeof(Node)) > memory_limit_) [[unlikely]] {
    throw too_large(nodes_[open_].line, "Use paths that stay inside the loop's element, or a prune path",
                    memory_limit_);
  }
  if (text_size_ + bytes.size() > text_.size()) text_.grow(text_size_ + bytes.size(), text_size_);
  text_size_ += bytes.copy(text_.data() + text_size_, bytes.size());
}

inline Tree::Node& Tree::add(NodeKind kind, std::string_view name, std::string_view value) {
  const auto start = static_cast<uint32_t>(text_size_);
  if (!name.empty()) store(name);
  store(value);
  is_in_text_ = false;
  const Node& parent = nodes_[open_];
  return nodes_.emplace_back(Node{start, static_cast<uint32_t>(name.size()), static_cast<uint32_t>(value.size()), open_,
                                  size() + 1, 0, parent.line, kind, parent.has_default_namespace});
}

void Tree::start_element(const char* name, const char** attributes) {
  Node& element = add(NodeKind::Element, name, {});
  element.end = still_open;
  if (current_line_) element.line = static_cast<uint32_t>(current_line_());
  open_ = size() - 1;
  for (; *attributes != nullptr; attributes += 2) {
    const std::string_view key = attributes[0], value = attributes[1];
    add(is_namespace_declaration(key) ? NodeKind::Namespace : NodeKind::Attribute, key, value);
    ++nodes_[open_].attributes;
    if (key == "xmlns") nodes_[open_].has_default_namespace = !value.empty();
  }
}

void Tree::end_element() {
  nodes_[open_].end = size();
  open_ = nodes_[open_].parent;
  is_in_text_ = false;
}

void Tree::text(std::string_view piece) {
  if (!is_in_text_) {
    add(NodeKind::Text, {}, piece);
  } else {
    store(piece);
    nodes_.back().value_size += static_cast<uint32_t>(piece.size());
  }
  is_in_text_ = true;
}

void Tree::cdata(bool starts) {
  if (starts) add(NodeKind::CData, {}, {});
  is_in_text_ = starts;
}

void Tree::comment(std::string_view text) {
  if (keeps_comments_) add(NodeKind::Comment, {}, text);
}

void Tree::instruction(std::string_view target, std::string_view data) { add(NodeKind::Instruction, target, data); }

void Tree::drop_from(NodeId id) {
  text_size_ = nodes_[id].text;
  nodes_.resize(id);
  is_in_text_ = false;
}

std::string_view Tree::string_value(NodeId id, std::string& scratch) const {
  if (kind(id) != NodeKind::Element && kind(id) != NodeKind::Root) return value(id);
  const NodeId first = first_child(id), last = end(id);
  if (first + 1 == last && is_text(first)) return value(first);
  scratch.clear();
  for (NodeId node = first; node < last; ++node) {
    if (is_text(node)) scratch += value(node);
  }
  return scratch;
}

NodeId Tree::declaration(NodeId id, std::string_view prefix) const {
  for (; id != 0; id = parent(id)) {
    for (NodeId attribute = id + 1; attribute < first_child(id); ++attribute) {
      if (kind(attribute) != NodeKind::Namespace) continue;
      const std::string_view declared = name(attribute).substr(std::string_view("xmlns").size());
      if (declared.size() == prefix.size() && prefix.starts_with(declared.substr(prefix.empty() ? 0 : 1)))
        return attribute;
    }
  }
  return 0;
}

std::string_view Tree::namespace_uri(NodeId id) const {
  const std::string_view prefix = prefix_part(name(id));
  if (prefix == "xml:") return "http://www.w3.org/XML/1998/namespace";
  if (kind(id) != NodeKind::Element && (kind(id) != NodeKind::Attribute || prefix.empty())) return {};
  const NodeId found = declaration(id, prefix);
  return found == 0 ? "" : value(found);
}

void parse_into(Tree& tree, std::string_view document) {
  tree.clear();
  Parser(tree).parse(document);
}

}  // namespace samovar::xml
