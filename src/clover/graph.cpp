#include "clover/graph.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/strings.hpp"

namespace samovar::clover {
namespace {

enum class Enabled { Yes, No, PassThrough };

struct NodeOptions {
  std::string id, type;
  Enabled enabled = Enabled::Yes;
  int pass_from = 0, pass_to = 0;
  bool is_debug_input = false, is_debug_output = false;
  static void describe(OptionSet<NodeOptions>& set) {
    using enum Enabled;
    set.add("id", &NodeOptions::id).required();
    set.add("type", &NodeOptions::type).required();
    set.add("enabled", &NodeOptions::enabled,
            {{"enabled", Yes},
             {"true", Yes},
             {"always", Yes},
             {"disabled", No},
             {"false", No},
             {"never", No},
             {"passThrough", PassThrough}});
    set.add("passThroughInputPort", &NodeOptions::pass_from);
    set.add("passThroughOutputPort", &NodeOptions::pass_to);
    set.add("debugInput", &NodeOptions::is_debug_input);
    set.add("debugOutput", &NodeOptions::is_debug_output);
  }
};

Version version_of(const XmlElement& root, const std::string& chosen) {
  if (!chosen.empty()) {
    if (chosen == "2.3") return Version::V23;
    if (chosen == "4" || chosen == "4.0") return Version::V4;
    throw invalid("the Clover version {} is neither 2.3 nor 4.0", shown(chosen));
  }
  const std::string* designer = root.attribute("guiVersion");
  const std::vector<std::string> parts = split(designer == nullptr ? "" : *designer, ".");
  return parts.size() > 1 && parts[0] == "1" && parse_integer(parts[1]).value_or(0) <= 8 ? Version::V23 : Version::V4;
}

class Layout {
 public:
  Layout(Graph& graph, const GraphNode* caller) : graph_(graph), caller_(caller) {}

  void read() {
    const std::vector<const XmlElement*> phases = graph_.document.root.all("Phase");
    for (const XmlElement* phase : phases) add_nodes(*phase);
    for (const XmlElement* phase : phases) {
      for (const XmlElement* edge : phase->all("Edge")) at_place({.line = edge->line}, [&] { add_edge(*edge); });
    }
    for (size_t node = 0; node < options_.size(); ++node) {
      NodeOptions& own = options_[node];
      if (caller_ != nullptr && (own.is_debug_input || own.is_debug_output)) own.enabled = Enabled::No;
      if (own.enabled != Enabled::Yes) take_out(node);
    }
    put_in_order();
  }

 private:
  // Answers an `enabled` such as enableWhenInputPort0IsConnected. A subgraph that runs by itself has all its ports.
  std::string with_port_test(std::string text) const {
    constexpr std::string_view start = "enableWhen";
    const size_t digits = text.find_first_of("0123456789");
    if (!text.starts_with(start) || digits == std::string::npos) return text;
    const size_t port = parse_integer(text.substr(digits, text.find("Is", digits) - digits)).value_or(0);
    const bool is_input = text.substr(start.size()).starts_with("Input");
    const bool has_edge = caller_ == nullptr || (is_input ? caller_->edges_in : caller_->edges_out).contains(port);
    return has_edge == text.ends_with("IsConnected") ? "enabled" : "passThrough";
  }

  void add_nodes(const XmlElement& phase) {
    const std::string text = graph_.attribute(phase, "number");
    const std::optional<int64_t> number = parse_integer(trimmed(text));
    if (!number || !std::in_range<int>(*number)) {
      throw invalid("the phase's number, {}, is not a whole number", shown(text)).at({.line = phase.line});
    }
    for (const XmlElement* element : phase.all("Node")) {
      const NodeOptions& node = options_.emplace_back(load_options<NodeOptions>(
          *element, {[this](std::string_view text) { return with_port_test(graph_.parameters.expand(text)); }, true}));
      if (!by_id_.emplace(node.id, graph_.nodes.size()).second) {
        throw invalid("two nodes have the id {}", shown(node.id)).at({.line = element->line});
      }
      graph_.nodes.push_back({node.id, node.type, static_cast<int>(*number), element});
    }
  }

  PortId connect(const XmlElement& edge, std::string_view attribute, std::map<size_t, size_t> GraphNode::* side) {
    const std::string text = graph_.attribute(edge, attribute);
    const std::vector<std::string> parts = split(text, ":");
    const int64_t port = parts.size() == 2 ? parse_integer(parts[1]).value_or(-1) : -1;
    if (port < 0) throw invalid("the edge's {}, {}, is not NODE:PORT", attribute, shown(text));
    const auto node = by_id_.find(parts[0]);
    if (node == by_id_.end()) throw invalid("the edge's {} is the missing node {}", attribute, shown(parts[0]));
    if (!(graph_.nodes[node->second].*side).emplace(port, graph_.edges.size()).second) {
      throw invalid("the edge's {}, {}, has another edge already", attribute, shown(text));
    }
    return {node->second, static_cast<size_t>(port)};
  }

  void add_edge(const XmlElement& element) {
    Edge edge{connect(element, "fromNode", &GraphNode::edges_out), connect(element, "toNode", &GraphNode::edges_in),
              graph_.attribute(element, "metadata"), element.line};
    if (edge.metadata.empty()) edge.metadata = graph_.attribute(element, "metadataRef");
    edge.implicit_metadata = graph_.attribute(element, "persistedImplicitMetadata");
    // A reference reads "#//ID".
    edge.metadata.erase(0, edge.metadata.starts_with("#//") ? 3 : 0);
    edge.id = graph_.attribute(element, "id");
    graph_.edges.push_back(std::move(edge));
  }

  void take_out(size_t index) {
    GraphNode& node = graph_.nodes[index];
    const NodeOptions& options = options_[index];
    const auto in = node.edges_in.find(options.pass_from), out = node.edges_out.find(options.pass_to);
    if (options.enabled == Enabled::PassThrough && in != node.edges_in.end() && out != node.edges_out.end()) {
      const PortId target = graph_.edges[in->second].to = graph_.edges[out->second].to;
      graph_.nodes[target.node].edges_in[target.port] = in->second;
      node.edges_in.erase(in);
      node.edges_out.erase(out);
    }
    for (const auto& [port, edge] : std::exchange(node.edges_in, {})) {
      graph_.nodes[graph_.edges[edge].from.node].edges_out.erase(graph_.edges[edge].from.port);
    }
    for (const auto& [port, edge] : std::exchange(node.edges_out, {})) {
      graph_.nodes[graph_.edges[edge].to.node].edges_in.erase(graph_.edges[edge].to.port);
    }
  }

  void put_in_order() {
    std::vector<size_t> awaited;
    std::set<std::pair<int, size_t>> ready;
    for (const GraphNode& node : graph_.nodes) {
      const size_t index = awaited.size();
      awaited.push_back(node.edges_in.size());
      if (node.edges_in.empty() && options_[index].enabled == Enabled::Yes) ready.emplace(node.phase, index);
    }
    while (!ready.empty()) {
      const size_t index = graph_.order.emplace_back(ready.extract(ready.begin()).value().second);
      for (const auto& [port, edge] : graph_.nodes[index].edges_out) {
        const size_t next = graph_.edges[edge].to.node;
        if (--awaited[next] == 0) ready.emplace(graph_.nodes[next].phase, next);
      }
    }
    for (size_t index = 0; index < awaited.size(); ++index) {
      const GraphNode& node = graph_.nodes[index];
      if (awaited[index] == 0) continue;
      throw unsupported("it is in or after a loop of edges, which is not supported")
          .at({.line = node.element->line, .step = node.id});
    }
  }

  Graph& graph_;
  const GraphNode* caller_;
  std::vector<NodeOptions> options_;
  std::map<std::string, size_t> by_id_;
};

void collect(const XmlElement& parent, std::string_view name, std::vector<const XmlElement*>& found) {
  for (const XmlElement& child : parent.children) {
    if (child.name == name) found.push_back(&child);
    if (child.name.ends_with("Group")) collect(child, name, found);
  }
}

}  // namespace

Graph::Graph(const XmlDocument& source, const NamedValues& given, const Variables& root, const FileSystem& files,
             const GraphNode* caller)
    : document(source),
      version(version_of(source.root, root.get("SAMOVAR_CLOVER_VERSION"))),
      parameters(source.root.find("Global"), given, root, files) {
  Layout(*this, caller).read();
}

std::vector<const XmlElement*> Graph::globals(std::string_view name) const {
  std::vector<const XmlElement*> found;
  for (const XmlElement* global : document.root.all("Global")) collect(*global, name, found);
  return found;
}

const Metadata& Graph::metadata(const std::string& id) const {
  if (const auto found = metadata_.find(id); found != metadata_.end()) return found->second;
  for (const XmlElement* element : globals("Metadata")) {
    if (attribute(*element, "id") != id) continue;
    Metadata loaded = at_place({.line = element->line}, [&] { return load_metadata(*element, parameters, version); });
    return metadata_[id] = std::move(loaded);
  }
  throw invalid("the graph has no metadata with the id {}", shown(id));
}

std::string Graph::attribute(const XmlElement& element, std::string_view name) const {
  const std::string* text = element.attribute(name);
  return text == nullptr ? "" : parameters.expand(*text);
}

}  // namespace samovar::clover
