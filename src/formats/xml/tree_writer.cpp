#include "formats/xml/tree_writer.hpp"

#include <algorithm>

namespace samovar::xml {
namespace {

class Writing {
 public:
  Writing(const TreeWriter& writer, std::string& out, NodeId top)
      : writer_(writer), tree_(writer.tree), out_(out), top_(top) {}

  void node(NodeId id) {
    const std::string_view value = tree_.value(id);
    switch (tree_.kind(id)) {
      case NodeKind::Root:
        return content(id);
      case NodeKind::Element:
        return element(id);
      case NodeKind::Text:
        return writer_.escaper.append_text(out_, value);
      case NodeKind::CData:
        out_ += fmt::format("<![CDATA[{}]]>", value);
        return;
      case NodeKind::Comment:
        out_ += fmt::format("<!--{}-->", value);
        return;
      case NodeKind::Instruction:
        out_ += fmt::format("<?{} {}?>", tree_.name(id), value);
        return;
      default:
        return writer_.escaper.append_attribute(out_, tree_.name(id), value);
    }
  }

 private:
  void content(NodeId id) {
    for (NodeId child = tree_.first_child(id); child < tree_.end(id); child = tree_.end(child)) node(child);
    if (writer_.additions == nullptr) return;
    if (const auto added = writer_.additions->find(id); added != writer_.additions->end()) out_ += added->second;
  }

  void declare_prefix_of(NodeId id) {
    const std::string_view prefix = prefix_part(tree_.name(id));
    const bool has_none = prefix.empty() && (tree_.kind(id) != NodeKind::Element || !tree_.has_default_namespace(id));
    const NodeId declaration = has_none ? 0 : tree_.declaration(id, prefix);
    if (declaration == 0 || declaration > top_ || std::ranges::count(repeated_, declaration) > 0) return;
    repeated_.push_back(declaration);
    node(declaration);
  }

  void element(NodeId id) {
    const size_t start = out_.size(), repeated = repeated_.size();
    (out_ += '<') += tree_.name(id);
    declare_prefix_of(id);
    attributes_.clear();
    for (NodeId attribute = id + 1; attribute < tree_.first_child(id); ++attribute) attributes_.push_back(attribute);
    std::ranges::sort(attributes_, {}, [&](NodeId attribute) {
      return std::tuple(tree_.kind(attribute) == NodeKind::Attribute,
                        writer_.sorts_attributes ? tree_.name(attribute) : "", attribute);
    });
    for (const NodeId attribute : attributes_) {
      if (tree_.kind(attribute) == NodeKind::Attribute) declare_prefix_of(attribute);
      node(attribute);
    }
    out_ += '>';
    const size_t content_start = out_.size();
    content(id);
    repeated_.resize(repeated);
    if (out_.size() > content_start) {
      ((out_ += "</") += tree_.name(id)) += '>';
    } else if (writer_.drops_empty_elements && tree_.first_child(id) == id + 1) {
      out_.resize(start);
    } else {
      out_.insert(content_start - 1, 1, '/');
    }
  }

  const TreeWriter& writer_;
  const Tree& tree_;
  std::string& out_;
  NodeId top_;
  std::vector<NodeId> repeated_, attributes_;
};

}  // namespace

void TreeWriter::append(std::string& out, NodeId node) const {
  const size_t start = out.size();
  if (tree.kind(node) == NodeKind::Text) {
    out += tree.value(node);
  } else {
    Writing(*this, out, node).node(node);
  }
  if (tree.is_attribute(node)) out.erase(start, 1);
}

}  // namespace samovar::xml
