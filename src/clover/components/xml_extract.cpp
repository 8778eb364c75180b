#include "clover/trees/element_mapping.hpp"
#include "expr/functions/text.hpp"
#include "formats/xml/tree_writer.hpp"

namespace samovar::clover {
namespace {

using xml::NodeId;

struct Options : MappingOptions {
  FilePath url;
  std::string charset, prefixes;
  bool looks_deeper = true, trims = true, validates = false;
  bool keeps_empty = false;  // Since 4.0 an empty element gives an empty string, not null.
  int64_t skipped = 0, most = 0;
  static void describe(OptionSet<Options>& set) {
    set.add("sourceUri", &Options::url).required().doc("Files to read, as in a fileURL.");
    MappingOptions::describe(set);
    set.add("charset", &Options::charset).doc("Their encoding. The default is the one that they declare.");
    set.add("namespaceBindings", &Options::prefixes).doc("Lines of PREFIX=NAMESPACE, for the mapping.");
    set.add("useNestedNodes", &Options::looks_deeper).doc("Names also match below the children of a mapped element.");
    set.add("trim", &Options::trims).doc("Removes the white space round each value.");
    set.add("skipRows", &Options::skipped).doc("Elements of the top mappings to skip.");
    set.add("numRecords", &Options::most).doc("Most records to give, at all ports together. 0 gives all.");
    set.add("validate", &Options::validates).doc("Not supported.");
  }
};

// Holds the open elements, and the content of those whose XML a field wants.
class Extractor final : public xml::Handler {
 public:
  Extractor(const ElementMapping& document, const Options& options, const TreeFile& file, int64_t& to_skip)
      : options_(options), file_(file), to_skip_(to_skip), tree_(file.memory_limit), open_(1, {&document}) {}

  void read() { file_.parse(*this, tree_); }

 private:
  struct Open {
    const ElementMapping* mapping;
    NodeId element = 0;
    size_t owner = 0;  // The place in `open_` of the nearest record.
    bool is_wanted = true, keeps_content = false;
    TextRecord record;
    std::vector<std::string> remembered;
  };

  bool is_named(NodeId node, const ElementMapping::Name& name) const {
    return xml::local_part(tree_.name(node)) == name.local &&
           (name.name_space.empty() || tree_.namespace_uri(node) == name.name_space);
  }

  void start_element(const char* name, const char** attributes) override {
    if (is_in_leaf_ && tree_.open_element() == top().element) set_own(".", text_);
    tree_.start_element(name, attributes);
    const NodeId element = tree_.open_element();
    text_.clear();
    is_in_leaf_ = true;
    const bool may_start = depth_ == 0 || options_.looks_deeper || tree_.parent(element) == top().element;
    const auto& children = top().mapping->children;
    const auto child = std::ranges::find_if(
        children, [&](const ElementMapping& other) { return may_start && is_named(element, other.element); });
    if (child != children.end()) start_mapping(*child, element);
    if (!options_.looks_deeper && top().element != element) return;
    for (NodeId attribute = element + 1; attribute < tree_.first_child(element); ++attribute) {
      if (tree_.kind(attribute) == xml::NodeKind::Attribute) take(attribute, tree_.value(attribute), true);
    }
  }

  void start_mapping(const ElementMapping& mapping, NodeId element) {
    if (++depth_ == open_.size()) open_.emplace_back();
    const Open& parent = open_[depth_ - 1];
    Open& own = top();
    const int64_t number = mapping.skipped > 0 || mapping.most < INT64_MAX ? seen_[&mapping]++ : 0;
    own.mapping = &mapping;
    own.element = element;
    own.owner = mapping.target && !mapping.fills_parent ? depth_ : parent.owner;
    own.is_wanted = parent.is_wanted && number >= mapping.skipped && number - mapping.skipped < mapping.most;
    own.keeps_content = parent.keeps_content || mapping.sources.contains("+") || mapping.sources.contains("-");
    own.remembered.assign(mapping.remembered.size(), {});
    for (const ElementMapping& child : mapping.children) seen_.erase(&child);
    if (own.owner == depth_) {
      mapping.target->start(own.record, &open_[parent.owner].record);
      mapping.target->number(own.record);
    }
    for (const auto& [levels_up, remembered, field] : mapping.inherited)
      store(own, field, open_[depth_ - levels_up].remembered[remembered]);
  }

  void text(std::string_view piece) override {
    if (is_in_leaf_ && depth_ > 0) fn::require_text_size((text_ += piece).size());
    if (top().keeps_content) tree_.text(piece);
  }

  void end_element() override {
    const NodeId element = tree_.open_element();
    tree_.end_element();
    const bool is_mapped = element == top().element, is_near = is_mapped || tree_.parent(element) == top().element;
    if (is_in_leaf_ && (is_near || options_.looks_deeper) && (!text_.empty() || options_.keeps_empty))
      take(element, text_, false);
    if (is_in_leaf_ && is_mapped) set_own(".", text_);
    is_in_leaf_ = false;
    if (is_mapped) end_mapping(element);
    if (!top().keeps_content) tree_.drop_from(element);
  }

  void end_mapping(NodeId element) {
    const Open& own = top();
    if (own.keeps_content) {
      std::string markup;
      xml::TreeWriter{tree_, escaper_}.append(markup, element);
      const size_t start = markup.find('>') + 1;
      set_own("+", markup);
      set_own("-", start == markup.size() ? "" : markup.substr(start, markup.rfind('<') - start));
    }
    if (own.owner == depth_ && own.is_wanted && to_skip_ <= 0)
      file_.emit(*own.mapping->target, own.record, tree_.line(element));
    if (own.owner == depth_ && depth_ == 1) --to_skip_;
    --depth_;
  }

  std::string_view cleaned(std::string_view text) const { return options_.trims ? fn::java_trimmed(text) : text; }

  // Of several elements for a field that the mapping lists, the first counts. Otherwise the last does.
  void take(NodeId node, std::string_view text, bool is_attribute) {
    Open& own = top();
    for (size_t i = 0; i < own.remembered.size(); ++i) {
      if (is_named(node, own.mapping->remembered[i])) own.remembered[i] = cleaned(text);
    }
    for (auto [next, end] = own.mapping->sources.equal_range(xml::local_part(tree_.name(node))); next != end; ++next) {
      std::string& value = open_[own.owner].record[next->second.field];
      if (!is_named(node, next->second.name)) continue;
      if (own.mapping->target->is_list(next->second.field)) {
        add_item(value, cleaned(text));
      } else if (text.empty() && !is_attribute) {
        if (value.empty() && own.mapping->target->readings[next->second.field].type == FieldType::String)
          value = empty_string;
      } else if (is_attribute || value.empty() || !next->second.is_explicit) {
        value = cleaned(text);
      }
    }
  }

  void set_own(std::string_view sign, std::string_view text) {
    Open& own = top();
    for (size_t i = 0; i < own.remembered.size(); ++i) {
      if (own.mapping->remembered[i].local == sign) own.remembered[i] = cleaned(text);
    }
    for (auto [next, end] = own.mapping->sources.equal_range(sign); next != end; ++next)
      store(own, next->second.field, cleaned(text));
  }

  void store(const Open& own, size_t field, std::string_view text) {
    std::string& value = open_[own.owner].record[field];
    own.mapping->target->is_list(field) ? add_item(value, text) : static_cast<void>(value = text);
  }

  Open& top() { return open_[depth_]; }

  const Options& options_;
  const TreeFile& file_;
  int64_t& to_skip_;
  xml::Tree tree_;
  xml::Escaper escaper_{xml::Escaper::Style::Tree};
  std::vector<Open> open_;  // Those past `depth_` only keep their memory.
  size_t depth_ = 0;
  std::map<const ElementMapping*, int64_t> seen_;
  std::string text_;
  bool is_in_leaf_ = false;  // No element has ended since the last one started.
};

template <bool IsJson>
void bind(const Options& given, NodeContext& node) {
  Options options = given;
  options.keeps_empty = node.version() == Version::V4;
  if (options.validates) throw unsupported("validating while reading is not supported").at({.option = "validate"});
  const NamedValues bindings = parse_properties(options.prefixes, "UTF-8");
  RecordTargets targets;
  ElementMapping document = element_mappings(options.load(node), {bindings.begin(), bindings.end()}, node, targets);
  const auto json =
      IsJson ? std::optional(json::XmlEvents::Names{"", "json_object", "json_array", true, true}) : std::nullopt;
  read_trees(node, {.url = options.url, .charset = options.charset, .most_records = options.most}, json, targets,
             [options, document = std::move(document), to_skip = options.skipped](const TreeFile& file) mutable {
               Extractor(document, options, file, to_skip).read();
             });
}

const Component xml_registration =
    define_component("XML_EXTRACT", bind<false>).doc("Reads XML of any size, by the names of its elements.");
const Component json_registration =
    define_component("JSON_EXTRACT", bind<true>).doc("Reads JSON of any size, by its keys.");

}  // namespace
}  // namespace samovar::clover
