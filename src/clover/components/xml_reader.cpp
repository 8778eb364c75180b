#include "base/strings.hpp"
#include "clover/trees/tree_records.hpp"
#include "expr/functions/text.hpp"
#include "formats/xml/streaming.hpp"

namespace samovar::clover {
namespace {

using xml::NodeId;
using xml::XPath;

// XML_XPATH_READER, XML_READER and JSON_READER.
enum class Dialect { Old, Xml, Json };

struct Options : MappingOptions {
  FilePath url;
  std::string charset;
  DataPolicy policy = DataPolicy::Strict;
  bool maps_by_name = false;
  int64_t skipped = 0, most = -1, most_errors = -1;
  static void describe(OptionSet<Options>& set) {
    using enum DataPolicy;
    set.add("fileURL", &Options::url).required().doc("Files to read.");
    MappingOptions::describe(set);
    set.add("charset", &Options::charset).doc("Their encoding. The default is the one that they declare.");
    set.add("dataPolicy", &Options::policy, {{"Strict", Strict}, {"Controlled", Controlled}, {"Lenient", Lenient}})
        .doc(
            "Strict fails at a bad record. The others log it and go on. Under Controlled, a last port that the mapping "
            "lacks gets it.");
    set.add("maxErrorCount", &Options::most_errors)
        .tag("maxErrorCount")
        .tag("maxErrors")
        .doc("Controlled fails at one more bad record of a port than this.");
    set.add("implicitMapping", &Options::maps_by_name)
        .doc("A field without a Mapping takes the child with its name. XML_XPATH_READER always does so.");
    set.add("skipRows", &Options::skipped).doc("Nodes of the top context to skip.");
    set.add("numRecords", &Options::most).doc("Most of those to read.");
  }
};

struct Mapping {
  XPath path;
  size_t field;
  bool trims = true, takes_first = true;
  std::string fallback;
  bool is_list = false;
};

struct Context {
  XPath path;
  std::shared_ptr<const RecordTarget> target;  // Without one, its mappings fill the record of a context above.
  std::vector<Mapping> mappings;
  std::vector<Context> children;
  bool adds_to_parent = false;
};

class ContextReader {
 public:
  ContextReader(Dialect dialect, bool maps_by_name, NodeContext& node)
      : dialect_(dialect), maps_by_name_(maps_by_name), node_(node) {}

  Context read(const XmlElement& element, const RecordTarget* above, const xml::Prefixes& outer) {
    const xml::Prefixes prefixes = with_own(outer, element);
    Context context{path_of(attribute_of(element, "xpath"), prefixes), RecordTarget::of(element, above, node_)};
    if (context.target) targets.push_back(context.target);
    // The mappings of a port without an edge fill nothing.
    const RecordTarget* filled = element.attribute("outPort") != nullptr ? context.target.get() : above;
    for (const XmlElement* mapping : element.all("Mapping")) {
      if (filled != nullptr) context.mappings.push_back(mapping_of(*mapping, *filled, with_own(prefixes, *mapping)));
    }
    context.adds_to_parent = !context.target && !context.mappings.empty();
    for (const XmlElement* child : element.all("Context")) {
      context.adds_to_parent |=
          context.children.emplace_back(read(*child, filled, prefixes)).adds_to_parent && !context.target;
    }
    for (size_t i = 0; context.target && maps_by_name_ && i < filled->readings.size(); ++i) {
      const bool is_free = !filled->is_generated(i) && std::ranges::count(context.mappings, i, &Mapping::field) == 0;
      if (is_free && filled->readings[i].container != Container::Map)
        context.mappings.push_back(
            {.path = path_of(filled->readings[i].name, {}), .field = i, .is_list = filled->is_list(i)});
    }
    return context;
  }

  RecordTargets targets;

 private:
  static xml::Prefixes with_own(xml::Prefixes prefixes, const XmlElement& element) {
    for (const auto& [name, uri] : namespace_attributes(attribute_of(element, "namespacePaths")))
      prefixes[std::string(xml::local_part(name))] = uri;
    return prefixes;
  }

  // JSON_READER wants an underscore spelt out, and here both spellings work.
  XPath path_of(const std::string& text, const xml::Prefixes& prefixes) const {
    return xml::parse_xpath(dialect_ == Dialect::Json ? replace_all(text, "_x005f", "_") : text, 0, prefixes);
  }

  Mapping mapping_of(const XmlElement& element, const RecordTarget& target, const xml::Prefixes& prefixes) const {
    if (element.attribute("inputField") != nullptr)
      throw unsupported("a Mapping from a field of the input record is not supported");
    const bool has_path = element.attribute("xpath") != nullptr;
    const size_t field = target.field(attribute_of(element, "cloverField"));
    return {path_of(attribute_of(element, has_path ? "xpath" : "nodeName"), prefixes),
            field,
            attribute_of(element, "trim") != "false",
            !has_path,
            has_path && dialect_ == Dialect::Old ? target.readings[field].default_value.value_or("") : "",
            target.is_list(field)};
  }

  Dialect dialect_;
  bool maps_by_name_;
  NodeContext& node_;
};

// All that a context reads from one of its nodes, as paths from there.
std::vector<XPath> paths_read(const Context& context) {
  std::vector<XPath> paths;
  paths.reserve(context.mappings.size() + context.children.size());
  for (const Mapping& mapping : context.mappings) paths.push_back(mapping.path);
  for (const Context& child : context.children)
    paths.emplace_back(child.path).steps.push_back({.axis = xml::Axis::Self, .predicates = paths_read(child)});
  return paths;
}

// A context that only leads to another is joined to it, so that the document is read in smaller pieces.
Context without_preamble(Context top) {
  const auto is_plain = [](const XPath& path) { return path.kind == XPath::Kind::Path && path.operands.empty(); };
  while (!top.target && top.children.size() == 1 && is_plain(top.path) && is_plain(top.children[0].path) &&
         !top.children[0].path.is_absolute) {
    Context inner = std::move(top.children[0]);
    inner.path.steps.insert(inner.path.steps.begin(), top.path.steps.begin(), top.path.steps.end());
    top = std::move(inner);
  }
  return top;
}

class Walk {
 public:
  Walk(const TreeFile& file, const xml::XPathEvaluator& evaluator, bool multiplies)
      : file_(file), evaluator_(evaluator), multiplies_(multiplies) {}

  void read(const Context& context, NodeId node, const TextRecord* above) {
    TextRecord record;
    if (context.target) {
      context.target->start(record, above);
      fill(context, node, record);
      complete(context.children, node, record, [&] {
        context.target->number(record);
        file_.emit(*context.target, record, evaluator_.tree().line(node));
      });
    }
    for (const Context& child : context.children) {
      for (const NodeId inner : evaluator_.nodes(child.path, {node}))
        read(child, inner, context.target ? &record : above);
    }
  }

 private:
  void fill(const Context& context, NodeId node, TextRecord& record) {
    for (const Mapping& mapping : context.mappings) {
      if (mapping.is_list) {
        fill_list(mapping, node, record[mapping.field]);
        continue;
      }
      std::string_view text = mapping.fallback;
      if (mapping.takes_first || mapping.path.kind != XPath::Kind::Path) {
        text = evaluator_.text(mapping.path, node, scratch_);
      } else if (const xml::NodeSet found = evaluator_.nodes(mapping.path, {node}); !found.empty()) {
        if (found.size() > 1) throw several(found[1], fmt::format("the Mapping of field {}", mapping.field + 1));
        text = evaluator_.tree().string_value(found[0], scratch_);
      }
      record[mapping.field] = mapping.trims ? fn::java_trimmed(text) : text;
    }
  }

  void fill_list(const Mapping& mapping, NodeId node, std::string& list) {
    const auto add = [&](std::string_view text) { add_item(list, mapping.trims ? fn::java_trimmed(text) : text); };
    if (mapping.path.kind != XPath::Kind::Path) return add(evaluator_.text(mapping.path, node, scratch_));
    for (const NodeId item : evaluator_.nodes(mapping.path, {node}))
      add(evaluator_.tree().string_value(item, scratch_));
  }

  // Adds what the contexts without a port give. XML_XPATH_READER repeats the record for each of their nodes.
  void complete(std::span<const Context> contexts, NodeId node, TextRecord& record, const std::function<void()>& emit) {
    while (!contexts.empty() && !contexts.front().adds_to_parent) contexts = contexts.subspan(1);
    if (contexts.empty()) return emit();
    const auto go_on = [&] { complete(contexts.subspan(1), node, record, emit); };
    const xml::NodeSet found = evaluator_.nodes(contexts.front().path, {node});
    if (found.empty()) return go_on();
    if (found.size() > 1 && !multiplies_) throw several(found[1], "a Context without a port");
    const TextRecord before = record;
    for (const NodeId inner : found) {
      record = before;
      fill(contexts.front(), inner, record);
      complete(contexts.front().children, inner, record, go_on);
    }
  }

  BadDocument several(NodeId second, std::string_view what) const {
    return {evaluator_.tree().line(second),
            fmt::format("the XPath of {} finds more than one {}", what, shown(evaluator_.tree().name(second)))};
  }

  const TreeFile& file_;
  const xml::XPathEvaluator& evaluator_;
  bool multiplies_;
  std::string scratch_;
};

template <Dialect Kind>
void bind(const Options& options, NodeContext& node) {
  ContextReader contexts(Kind, Kind == Dialect::Old || options.maps_by_name, node);
  Context top = at_place({.option = "mapping"}, [&] { return contexts.read(options.load(node), nullptr, {}); });
  if (options.skipped <= 0 && options.most < 0) top = without_preamble(std::move(top));
  const auto read = [top, pieces = xml::smallest_pieces(top.path, paths_read(top)), options,
                     seen = int64_t{0}](const TreeFile& file) mutable {
    xml::Tree tree(file.memory_limit);
    const xml::XPathEvaluator evaluator(tree, true);
    Walk walk(file, evaluator, Kind == Dialect::Old);
    xml::LoopReader loop(top.path, pieces, tree, evaluator, [&](NodeId found) {
      if (++seen > options.skipped && (options.most < 0 || seen - options.skipped <= options.most))
        walk.read(top, found, nullptr);
    });
    loop.read([&] { file.parse(loop, tree); });
  };
  const auto json =
      Kind == Dialect::Json ? std::optional(json::XmlEvents::Names{"root", "object", "array"}) : std::nullopt;
  read_trees(
      node,
      {.url = options.url, .charset = options.charset, .policy = options.policy, .most_errors = options.most_errors},
      json, contexts.targets, read);
}

const Component old_registration =
    define_component("XML_XPATH_READER", bind<Dialect::Old>).doc("Reads XML with XPath.");
const Component xml_registration = define_component("XML_READER", bind<Dialect::Xml>).doc("Reads XML with XPath.");
const Component json_registration = define_component("JSON_READER", bind<Dialect::Json>).doc("Reads JSON with XPath.");

}  // namespace
}  // namespace samovar::clover
