#include "clover/trees/tree_template.hpp"

#include "base/strings.hpp"
#include "expr/regex/java_regex.hpp"

namespace samovar::clover {
namespace {

using Piece = TreeTemplate::Piece;
using Value = TreeTemplate::Value;

constexpr std::string_view own_prefix = "clover:";
constexpr size_t most_elements = 100'000, deepest = 200;

// Clover's own elements also take their properties without its prefix.
std::string property(const XmlElement& element, const std::string& name) {
  const std::string value = attribute_of(element, std::string(own_prefix) + name);
  return value.empty() && element.name.starts_with(own_prefix) ? attribute_of(element, name) : value;
}

class TemplateReader {
 public:
  TemplateReader(const XmlElement& top, const NodeContext& node) {
    for (const auto& [port, records] : node.inputs()) inputs_.emplace_back(std::to_string(port), &records.metadata);
    for (const XmlElement* declared : top.all("clover:template")) templates_[property(*declared, "name")] = declared;
  }

  TreeTemplate element(const XmlElement& source, size_t depth) {
    count(depth);
    if (!property(source, "filter").empty())
      throw unsupported("clover:filter is not supported. Put a filter before the port");
    TreeTemplate tree{.is_array = source.name == "clover:collection",
                      .is_hidden = is_yes(property(source, "hide")),
                      .stays = is_yes(property(source, "writeNullElement"))};
    const bool is_own = source.name.starts_with(own_prefix);
    if (is_own && tree.is_array) tree.name = value_of(property(source, "name"));
    if (const std::string port = property(source, "inPort"); !port.empty()) tree.loop = loop_of(source, port);
    if (!tree.is_array) tree.name = is_own ? value_of(property(source, "name")) : Value{{{source.name}}};
    tree.value = value_of(source.text);
    for (const auto& [name, value] : source.attributes) {
      if (is_own || name.starts_with(own_prefix) || name == "xmlns:clover") continue;
      const bool is_namespace = name.starts_with("xmlns");
      tree.attributes.insert(is_namespace ? tree.attributes.begin() : tree.attributes.end(),
                             attribute(source, name, value));
    }
    add_children(source, source, tree, depth);
    if (tree.loop) loops_.pop_back();
    return tree;
  }

 private:
  // A field that a wildcard stands for.
  struct Match {
    size_t input, column;
    std::string prefix;
    bool operator==(const Match& other) const { return input == other.input && column == other.column; }
  };

  void count(size_t depth) {
    if (++count_ <= most_elements && depth <= deepest) return;
    throw unsupported("with its templates spelt out, it has more than {} elements or nests more than {} deep",
                      most_elements, deepest);
  }

  void add_children(const XmlElement& source, const XmlElement& owner, TreeTemplate& tree, size_t depth) {
    for (const XmlElement& child : source.children) {
      const std::string_view kind =
          child.name.starts_with(own_prefix) ? std::string_view(child.name).substr(own_prefix.size()) : "element";
      if (kind == "element" || kind == "collection" || kind == "item") {
        tree.children.push_back(element(child, depth + 1));
      } else if (kind == "attribute") {
        tree.attributes.push_back(attribute(owner, property(child, "name"), child.text + property(child, "value")));
      } else if (kind == "elements" || kind == "attributes") {
        add_wildcard(child, kind == "attributes" ? &owner : nullptr, tree);
      } else if (kind == "insertTemplate" && templates_.contains(property(child, "name"))) {
        count(depth);
        add_children(*templates_.at(property(child, "name")), owner, tree, depth + 1);
      } else if (kind != "template") {
        throw unsupported("<{}> is not supported here", child.name);
      }
    }
  }

  TreeTemplate::Attribute attribute(const XmlElement& owner, const std::string& name, const std::string& value) const {
    const std::vector<std::string> written = listed_in(property(owner, "writeNullAttribute")),
                                   omitted = listed_in(property(owner, "omitNullAttribute"));
    const bool stays = (written.empty() ? !omitted.empty() : std::ranges::count(written, name) > 0) &&
                       std::ranges::count(omitted, name) == 0;
    return {value_of(name), value_of(value), stays};
  }

  // `owner` is set for attributes.
  void add_wildcard(const XmlElement& source, const XmlElement* owner, TreeTemplate& tree) const {
    const std::string written =
        owner != nullptr ? property(*owner, "writeNullAttribute") : property(source, "writeNullElement");
    const std::string omitted =
        owner != nullptr ? property(*owner, "omitNullAttribute") : property(source, "omitNullElement");
    const std::vector<Match> staying =
        written.empty() && omitted.empty() ? std::vector<Match>() : matches(written, omitted);
    for (const Match& match : matches(property(source, "include"), property(source, "exclude"))) {
      const Value name{{{match.prefix + field_of(match.input, match.column).name}}},
          value = field_value(match.input, match.column);
      const bool stays = std::ranges::count(staying, match) > 0;
      owner != nullptr ? tree.attributes.push_back({name, value, stays})
                       : tree.children.push_back({.name = name, .value = value, .stays = stays});
    }
  }

  // Of lists such as `$0.*;ns:$orders.ship*`. Without `included`, all the fields at hand.
  std::vector<Match> matches(const std::string& included, const std::string& excluded) const {
    std::vector<Match> found;
    for (const size_t input : included.empty() ? loops_ : std::vector<size_t>())
      add_matches("$" + inputs_[input].first + ".*", found);
    for (const std::string& pattern : listed_in(included)) add_matches(pattern, found);
    std::vector<Match> unwanted;
    for (const std::string& pattern : listed_in(excluded)) add_matches(pattern, unwanted);
    std::erase_if(found, [&](const Match& match) { return std::ranges::count(unwanted, match) > 0; });
    return found;
  }

  void add_matches(const std::string& pattern, std::vector<Match>& found) const {
    const size_t sign = pattern.find('$'), dot = pattern.find('.', sign);
    if (dot == std::string::npos) return;
    const size_t input = looping_input(pattern.substr(sign + 1, dot - sign - 1));
    const JavaRegex names(replace_all(pattern.substr(dot + 1), "*", ".*"), JavaRegex::Extent::Whole);
    for (size_t i = 0; const FieldMetadata& field : inputs_[input].second->fields) {
      if (names.find(field.name)) found.push_back({input, i, pattern.substr(0, sign)});
      ++i;
    }
  }

  // A port goes by its number or by the name of its record.
  bool is_called(size_t input, std::string_view port) const {
    return inputs_[input].first == port || inputs_[input].second->name == port;
  }

  size_t looping_input(std::string_view port) const {
    const auto found = std::ranges::find_if(loops_, [&](size_t input) { return is_called(input, port); });
    if (found == loops_.end()) throw invalid("${} is used outside an element with that clover:inPort", port);
    return *found;
  }

  TreeTemplate::Loop loop_of(const XmlElement& source, const std::string& port) {
    TreeTemplate::Loop loop{0};
    while (loop.input < inputs_.size() && !is_called(loop.input, port)) ++loop.input;
    if (loop.input == inputs_.size()) throw invalid("the input port {} has no edge", shown(port));
    const std::vector<std::string> key = listed_in(property(source, "key")),
                                   parent_key = listed_in(property(source, "parentKey"));
    if (key.size() != parent_key.size() && !loops_.empty())
      throw invalid("the key and the parentKey of <{}> do not have equally many fields", source.name);
    for (size_t i = 0; i < key.size() && !loops_.empty(); ++i) {
      loop.key.push_back(inputs_[loop.input].second->require(key[i]));
      loop.parent_key.push_back({"", loops_.back(), inputs_[loops_.back()].second->require(parent_key[i])});
    }
    loops_.push_back(loop.input);
    return loop;
  }

  const FieldMetadata& field_of(size_t input, size_t column) const { return inputs_[input].second->fields[column]; }

  Value field_value(size_t input, size_t column) const {
    const FieldMetadata& field = field_of(input, column);
    if (field.container != Container::Single)
      throw unsupported("writing the list or map {} is not supported", shown(field.name));
    return {{{"", input, column}}, is_numeric(field.field().type) || field.type == FieldType::Boolean};
  }

  // Text with $0.name or {$0.name} in it, and $$ for a dollar sign.
  Value value_of(std::string_view text) const {
    static const JavaRegex reference(R"(\$\$|\{\$(\w+)\.(\w+)\}|\$(\w+)\.([A-Za-z_]\w*))", JavaRegex::Extent::Anywhere);
    Value value;
    for (text = trimmed(text); !text.empty();) {
      const JavaRegex::Match match = reference.find(text);
      const size_t start = match ? match.bounds[0] : text.size(), end = match ? match.bounds[1] : start;
      if (start > 0) value.pieces.push_back({std::string(text.substr(0, start))});
      const size_t group = !match ? 0 : match.group(text, 1) ? 1 : match.group(text, 3) ? 3 : 0;
      if (group > 0) {
        const size_t input = looping_input(match.group(text, group).value_or(""));
        const Value field =
            field_value(input, inputs_[input].second->require(match.group(text, group + 1).value_or("")));
        value.pieces.push_back(field.pieces[0]);
        value.is_literal = field.is_literal;
      } else if (match) {
        value.pieces.push_back({"$"});
      }
      text.remove_prefix(end);
    }
    value.is_literal &= value.pieces.size() == 1;
    return value;
  }

  std::vector<std::pair<std::string, const Metadata*>> inputs_;
  std::map<std::string, const XmlElement*> templates_;
  std::vector<size_t> loops_;
  size_t count_ = 0;
};

}  // namespace

TreeTemplate tree_template(const XmlElement& top, const NodeContext& node) {
  TreeTemplate tree = at_place({.option = "mapping"}, [&] { return TemplateReader(top, node).element(top, 0); });
  if (tree.loop && !tree.is_array)
    throw invalid("the top element cannot have a clover:inPort").at({.option = "mapping"});
  return tree;
}

XmlElement in_newer_form(const XmlElement& old_mapping, const NodeContext& node) {
  const auto old = [&](std::string_view name, std::string_view other = {}) {
    return attribute_of(old_mapping, old_mapping.attribute(name) != nullptr ? name : other);
  };
  const std::string port = old("inPort"),
                    prefix = old("fieldsNamespacePrefix").empty() ? "" : old("fieldsNamespacePrefix") + ":";
  XmlElement element{old("element").empty() ? "record" : old("element")};
  element.attributes = {{"clover:inPort", port},
                        {"clover:key", old("key", "keyToParent")},
                        {"clover:parentKey", old("parentKey", "keyFromParent")},
                        {"clover:writeNullElement", "true"}};
  if (!old("defaultNamespace").empty()) element.attributes.emplace_back("xmlns", old("defaultNamespace"));
  std::ranges::copy(namespace_attributes(old("namespaces")), std::back_inserter(element.attributes));
  const std::vector<std::string> ignored = listed_in(old("fieldsIgnore")),
                                 exceptions = listed_in(old("fieldsAsExcept"));
  std::string attributes;
  for (const FieldMetadata& field : node.input(parse_integer(port).value_or(0)).metadata.fields) {
    if (std::ranges::count(ignored, field.name) > 0) continue;
    const std::string value = fmt::format("${}.{}", port, field.name);
    if ((old("fieldsAs") == "attributes") != (std::ranges::count(exceptions, field.name) > 0)) {
      attributes += element.attributes.emplace_back(prefix + field.name, value).first + ";";
    } else {
      element.children.push_back({prefix + field.name, value, {{"clover:writeNullElement", "true"}}});
    }
  }
  element.attributes.emplace_back("clover:writeNullAttribute", attributes);
  for (const XmlElement* child : old_mapping.all("Mapping")) element.children.push_back(in_newer_form(*child, node));
  return element;
}

}  // namespace samovar::clover
