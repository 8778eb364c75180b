#include <utility>

#include "clover/component.hpp"
#include "clover/fed_graph.hpp"
#include "engine/connected_binding.hpp"
#include "operators/hops.hpp"

namespace samovar::clover {

// Binds the nodes in order, and lays the stream that each gives on its edges.
class Planner {
 public:
  Planner(const Graph& graph, Plan& plan, const std::vector<Feed>& feeds)
      : graph_(graph), plan_(plan), feeds_(feeds), metadata_ids_(graph.edges.size()), laid_(graph.edges.size()) {
    for (const XmlElement* element : graph.globals("Metadata")) declared_.emplace(graph.attribute(*element, "id"));
  }

  std::vector<Error> build() {
    spread_metadata();
    find_fed_ports();
    std::vector<Error> problems;
    for (const size_t index : graph_.order) {
      const GraphNode& node = graph_.nodes[index];
      try {
        bind(node);
      } catch (const FieldsUnknown&) {  // NOLINT(bugprone-empty-catch): it is bound again once it may connect
      } catch (const std::exception&) {
        problems.push_back(current_error().at(place_of(node)));
      }
    }
    return problems;
  }

 private:
  Place place_of(const GraphNode& node) const { return {graph_.document.path, node.element->line, node.id}; }

  // Gives an edge without metadata that of the edge that it refers to, or of one across a component that keeps it.
  void spread_metadata() {
    std::map<std::string, size_t> by_id;
    for (size_t edge = 0; edge < graph_.edges.size(); ++edge) by_id.emplace(graph_.edges[edge].id, edge);
    std::vector<std::vector<size_t>> heirs(graph_.edges.size());
    std::deque<size_t> known;
    for (size_t edge = 0; edge < graph_.edges.size(); ++edge) {
      const std::string& id = graph_.edges[edge].metadata;
      if (id.empty()) continue;
      if (by_id.contains(id) && !declared_.contains(id)) {
        heirs[by_id[id]].push_back(edge);
      } else {
        metadata_ids_[known.emplace_back(edge)] = id;
      }
    }
    for (const GraphNode& node : graph_.nodes) {
      const ComponentType* type = Catalogue<ComponentType>::find(node.type);
      if (type == nullptr || !type->has_one_metadata || node.edges_in.empty()) continue;
      const size_t first = node.edges_in.begin()->second;
      for (const auto* side : {&node.edges_in, &node.edges_out}) {
        for (const auto& [port, edge] : *side) {
          heirs[first].push_back(edge);
          heirs[edge].push_back(first);
        }
      }
    }
    for (; !known.empty(); known.pop_front()) {
      for (const size_t heir : heirs[known.front()]) {
        if (metadata_ids_[heir].empty()) metadata_ids_[known.emplace_back(heir)] = metadata_ids_[known.front()];
      }
    }
  }

  const Metadata& metadata_of(size_t edge) {
    const std::string& id = metadata_ids_[edge];
    const Place place{.line = graph_.edges[edge].line};
    const std::string name = shown(graph_.edges[edge].id);
    if (id.empty()) throw invalid("the edge {} has no metadata", name).at(place);
    if (!declared_.contains(id)) throw invalid("the edge {} has the missing metadata {}", name, shown(id)).at(place);
    return graph_.metadata(id);
  }

  void find_fed_ports() {
    for (const Feed& feed : feeds_) {
      std::vector<std::string> names;
      const size_t known = fed_.size();
      for (const size_t index : graph_.order) {
        const GraphNode& node = graph_.nodes[index];
        for (const auto& [port, edge] : node.edges_out) {
          const std::string& name = names.emplace_back(fmt::format("{}:{}", node.id, port));
          if (name == feed.step || name == feed.step + ":0") fed_.emplace(edge, &feed);
        }
      }
      if (fed_.size() == known) throw no_such_step(feed.step, names);
    }
  }

  static void check_ports(const std::map<size_t, size_t>& edges, size_t count, std::string_view side) {
    if (edges.empty() || edges.rbegin()->first < count) return;
    throw unsupported("an edge at its {} port {} is not supported", side, edges.rbegin()->first);
  }

  void bind(const GraphNode& node) {
    const ComponentType* type = Catalogue<ComponentType>::find(node.type);
    if (type == nullptr) throw unsupported("the component type {} is not supported", shown(node.type));
    check_ports(node.edges_in, type->input_ports, "input");
    check_ports(node.edges_out, type->output_ports, "output");
    const OptionSource source = graph_.parameters.source();
    const auto is_laid = [this](const auto& end) { return laid_[end.second].has_value(); };
    if (!std::ranges::all_of(node.edges_in, is_laid)) return type->bind(*node.element, source, nullptr);

    StepRecord& record = plan_.add_step(place_of(node), std::string(type->ids.front()), 0, node.phase);
    NodeContext context({plan_, record}, graph_, shared_);
    for (const auto& [port, edge] : node.edges_in) {
      const GraphNode& from = graph_.nodes[graph_.edges[edge].from.node];
      if (from.phase > node.phase)
        throw invalid("it is in phase {} but reads from the later phase {}", node.phase, from.phase);
      context.inputs_.emplace(port, Records{*laid_[edge], metadata_of(edge)});
      record.inputs.push_back({port, laid_[edge]->id});
    }
    for (const auto& [port, edge] : node.edges_out) context.outputs_[port] = &metadata_of(edge);
    if (std::ranges::none_of(node.edges_out, [this](const auto& end) { return fed_.contains(end.second); }))
      type->bind(*node.element, source, &context);
    for (const auto& [port, edge] : node.edges_out) {
      if (fed_.contains(edge)) context.emit(port, fed_rows(context, *fed_[edge], context.output(port).schema()));
      if (!context.emitted_.contains(port)) context.emit(port, empty_stream(context, context.output(port).schema()));
      const Stream& stream = laid_[edge].emplace(context.emitted_.at(port));
      record.outputs.push_back({port, stream.id});
      context.name_stream(fmt::format("{}:{}", node.id, port), stream);
    }
  }

  const Graph& graph_;
  Plan& plan_;
  const std::vector<Feed>& feeds_;
  std::map<size_t, const Feed*> fed_;  // By edge.
  std::set<std::string> declared_;
  std::map<std::string, std::shared_ptr<void>> shared_;
  std::vector<std::string> metadata_ids_;
  std::vector<std::optional<Stream>> laid_;  // Unset after a node with a problem.
};

std::vector<Error> plan_graph(const XmlDocument& document, const Variables& root, const NamedValues& parameters,
                              Plan& plan) {
  return plan_fed_graph(document, root, parameters, plan, {});
}

std::vector<Error> plan_fed_graph(const XmlDocument& document, const Variables& root, const NamedValues& parameters,
                                  Plan& plan, const std::vector<Feed>& feeds) {
  const auto graph = std::make_shared<const Graph>(document, parameters, root, plan.run.files);
  plan.kept.push_back(graph);
  return Planner(*graph, plan, feeds).build();
}

}  // namespace samovar::clover
