#include "clover/subgraph.hpp"

namespace samovar::clover {
namespace {

struct Options {
  FilePath url;
  std::string input_mapping, output_mapping;
  static void describe(OptionSet<Options>& set) {
    set.add("jobURL", &Options::url).required().doc("The .sgrf file. An attribute __NAME sets its parameter NAME.");
    set.add("inputMapping", &Options::input_mapping).doc("Not supported.");
    set.add("outputMapping", &Options::output_mapping).doc("Not supported.");
  }
};

XmlDocument document_of(const Graph& parent, const GraphNode& node) {
  const auto options = load_options<Options>(*node.element, parent.parameters.source());
  if (!options.input_mapping.empty() || !options.output_mapping.empty())
    throw unsupported("a mapping to or from a subgraph's parameters and dictionary is not supported");
  return at_place(options.url.place, [&] { return XmlDocument::load(parent.parameters.path(options.url.text)); });
}

NamedValues parameters_of(const Graph& parent, const GraphNode& node) {
  NamedValues own = node.element->attributes, values = parent.parameters.given();
  for (const XmlElement* child : node.element->all("attr"))
    own.emplace_back(parent.attribute(*child, "name"), child->text);
  for (const auto& [name, value] : own) {
    if (name.starts_with("__")) values.emplace_back(name.substr(2), parent.parameters.expand(value));
  }
  return values;
}

void bound_by_planner(const Options& /*options*/, NodeContext& /*node*/) {}

// When a subgraph runs by itself, records pass from its debug input to its debug output.
void pass_ports(const NoOptions& /*options*/, NodeContext& node) {
  for (const auto& [port, records] : node.inputs()) {
    if (node.outputs().contains(port)) node.emit(port, records.stream);
  }
}

const Component whole = define_component(subgraph_type, bound_by_planner).doc("Runs another graph between its ports.");
const Component entrance = define_component(subgraph_input, pass_ports)
                               .doc("In a subgraph: gives the records on the input ports of its node.");
const Component exit =
    define_component(subgraph_output, pass_ports).doc("In a subgraph: sends records to the output ports of its node.");

}  // namespace

Subgraph::Subgraph(const Graph& parent, const GraphNode& node, const FileSystem& files)
    : document(document_of(parent, node)), graph(at_place({.document = document.path}, [&] {
        return Graph(document, parameters_of(parent, node), parent.parameters.root(), files, &node);
      })) {
  std::set<int> phases;
  for (const size_t index : graph.order) {
    const GraphNode& own = graph.nodes[index];
    if (own.type != subgraph_input && own.type != subgraph_output) phases.insert(own.phase);
  }
  if (phases.size() > 1) throw unsupported("a subgraph with several phases is not supported");
}

}  // namespace samovar::clover
