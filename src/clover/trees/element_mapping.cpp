#include "clover/trees/element_mapping.hpp"

#include "base/strings.hpp"
#include "clover/keys.hpp"

namespace samovar::clover {
namespace {

using Name = ElementMapping::Name;

constexpr size_t most_mappings = 10'000, deepest = 200;

class MappingReader {
 public:
  MappingReader(const xml::Prefixes& prefixes, NodeContext& node, RecordTargets& targets)
      : prefixes_(prefixes), node_(node), targets_(targets) {}

  void add_children(const XmlElement& element, ElementMapping& mapping) {
    above_.push_back(&mapping);
    for (const XmlElement& child : element.children) {
      if (child.name == "FieldMapping") throw unsupported("a FieldMapping from the input record is not supported");
      if (child.name == "Mapping") add(with_template(child), mapping.children.emplace_back());
    }
    above_.pop_back();
  }

 private:
  XmlElement with_template(const XmlElement& element) {
    if (const std::string* id = element.attribute("templateId")) templates_.emplace(*id, element);
    const std::string* id = element.attribute("templateRef");
    if (id == nullptr) return element;
    if (!templates_.contains(*id)) throw invalid("the template {} is not declared before it is used", shown(*id));
    XmlElement merged = templates_.at(*id);
    // The first of two attributes counts.
    merged.attributes.insert(merged.attributes.begin(), element.attributes.begin(), element.attributes.end());
    merged.children.insert(merged.children.end(), element.children.begin(), element.children.end());
    const int64_t depth = parse_integer(attribute_of(element, "nestedDepth")).value_or(1);
    if (depth <= 1) return merged;
    auto& inner = merged.children.emplace_back(element).attributes;
    inner.emplace(inner.begin(), "nestedDepth", std::to_string(depth - 1));
    return merged;
  }

  // As `name`, `prefix:name` or `{namespace}name`.
  Name name_of(std::string_view text) const {
    if (const size_t end = text.find('}'); text.starts_with('{') && end != std::string_view::npos)
      return {std::string(text.substr(end + 1)), std::string(text.substr(1, end - 1))};
    const auto bound = prefixes_.find(text.substr(0, text.find(':')));
    return {std::string(xml::local_part(text)),
            bound == prefixes_.end() || xml::prefix_part(text).empty() ? "" : bound->second};
  }

  void add(const XmlElement& element, ElementMapping& mapping) {
    if (++count_ > most_mappings || above_.size() > deepest)
      throw invalid("it has more than {} mappings, or nests more than {} deep", most_mappings, deepest);
    mapping.element = name_of(attribute_of(element, "element"));
    if (mapping.element.local.empty()) throw invalid("a Mapping has no element");
    const auto parent = std::find_if(above_.rbegin(), above_.rend(),
                                     [](const ElementMapping* other) { return other->target != nullptr; });
    const std::shared_ptr<const RecordTarget> parent_target = parent == above_.rend() ? nullptr : (*parent)->target;
    mapping.fills_parent = is_yes(attribute_of(element, "useParentRecord"));
    mapping.target = mapping.fills_parent ? parent_target : RecordTarget::of(element, parent_target.get(), node_);
    mapping.skipped = parse_integer(attribute_of(element, "skipRows")).value_or(0);
    mapping.most = parse_integer(attribute_of(element, "numRecords")).value_or(INT64_MAX);
    if (mapping.target && !mapping.fills_parent) targets_.push_back(mapping.target);
    if (mapping.target) add_sources(element, mapping);
    add_children(element, mapping);
  }

  void add_sources(const XmlElement& element, ElementMapping& mapping) {
    const std::vector<std::string> names = listed_in(attribute_of(element, "xmlFields")),
                                   fields = key_parts(attribute_of(element, "cloverFields"));
    if (names.size() != fields.size())
      throw invalid("the xmlFields and the cloverFields of {} are not equally many", shown(mapping.element.local));
    for (size_t i = 0; i < names.size(); ++i) add_source(names[i], mapping.target->field(fields[i]), mapping);
    if (attribute_of(element, "implicit") == "false") return;
    for (size_t i = 0; const FieldMetadata& field : mapping.target->readings) {
      const bool is_taken = std::ranges::count(fields, field.name) > 0 || mapping.sources.contains(field.name) ||
                            field.name == attribute_of(element, "sequenceField");
      if (!is_taken && field.container != Container::Map)
        mapping.sources.emplace(field.name, ElementMapping::Source{{field.name}, i, false});
      ++i;
    }
  }

  void add_source(std::string_view text, size_t field, ElementMapping& mapping) {
    size_t levels_up = 0;
    for (; text.starts_with(".."); ++levels_up) text.remove_prefix(std::min<size_t>(3, text.size()));
    const Name name = name_of(text.empty() ? "." : text);
    if (levels_up == 0)
      return static_cast<void>(mapping.sources.emplace(name.local, ElementMapping::Source{name, field, true}));
    if (levels_up >= above_.size())
      throw invalid("the xmlFields of {} go up further than its mappings", shown(mapping.element.local));
    std::vector<Name>& remembered = above_[above_.size() - levels_up]->remembered;
    mapping.inherited.push_back({levels_up, remembered.size(), field});
    remembered.push_back(name);
  }

  const xml::Prefixes& prefixes_;
  NodeContext& node_;
  RecordTargets& targets_;
  std::vector<ElementMapping*> above_;
  std::map<std::string, XmlElement> templates_;
  size_t count_ = 0;
};

}  // namespace

ElementMapping element_mappings(const XmlElement& top, const xml::Prefixes& prefixes, NodeContext& node,
                                RecordTargets& targets) {
  ElementMapping document;
  at_place({.option = "mapping"}, [&] { MappingReader(prefixes, node, targets).add_children(top, document); });
  return document;
}

}  // namespace samovar::clover
