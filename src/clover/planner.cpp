#include <utility>

#include "clover/edge_metadata.hpp"
#include "clover/fed_graph.hpp"
#include "clover/subgraph.hpp"
#include "engine/connected_binding.hpp"
#include "operators/hops.hpp"

namespace samovar::clover {

// Binds the nodes in order, and lays the stream that each gives on its edges.
class Planner {
 public:
  Planner(const Graph& graph, Plan& plan, std::vector<Error>& problems)
      : graph_(graph), plan_(plan), problems_(problems), metadata_(graph), laid_(graph.edges.size()) {}

  void build(const std::vector<Feed>& feeds = {}) {
    find_fed_ports(feeds);
    for (const size_t index : graph_.order) {
      const GraphNode& node = graph_.nodes[index];
      try {
        bind(node);
      } catch (const FieldsUnknown&) {  // NOLINT(bugprone-empty-catch): it is bound again once it may connect
      } catch (const std::exception&) {
        problems_.push_back(current_error().at(place_of(node)));
      }
    }
  }

 private:
  // The SUBGRAPH node that this graph stands for.
  struct Caller {
    Planner& planner;
    const GraphNode& node;
    NodeContext& context;
    size_t depth;
  };

  Place place_of(const GraphNode& node) const { return {graph_.document.path, node.element->line, node.id}; }
  int phase_of(const GraphNode& node) const { return caller_ ? caller_->context.record().phase : node.phase; }

  void find_fed_ports(const std::vector<Feed>& feeds) {
    for (const Feed& feed : feeds) {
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

    StepRecord& record = plan_.add_step(place_of(node), std::string(type->ids.front()), 0, phase_of(node));
    NodeContext context({plan_, record}, graph_, shared_);
    for (const auto& [port, edge] : node.edges_in) {
      const GraphNode& from = graph_.nodes[graph_.edges[edge].from.node];
      if (phase_of(from) > phase_of(node))
        throw invalid("it is in phase {} but reads from the later phase {}", node.phase, from.phase);
      context.inputs_.emplace(port, Records{*laid_[edge], metadata_.of(edge)});
      record.inputs.push_back({port, laid_[edge]->id});
    }
    if (std::ranges::any_of(node.edges_out, [this](const auto& end) { return fed_.contains(end.second); })) {
      // What is fed takes the place of the node's own work.
    } else if (node.type == subgraph_type) {
      if (!bind_subgraph(node, context)) return;
    } else if (caller_ && node.type == subgraph_input) {
      for (const auto& [port, records] : caller_->context.inputs()) give(node, context, port, records);
    } else if (caller_ && node.type == subgraph_output) {
      for (const auto& [port, records] : context.inputs())
        caller_->planner.give(caller_->node, caller_->context, port, records);
    } else {
      find_outputs(node, *type, context);
      type->bind(*node.element, source, &context);
    }
    find_outputs(node, *type, context);
    lay_outputs(node, context);
  }

  void find_outputs(const GraphNode& node, const ComponentType& type, NodeContext& context) {
    metadata_.ask_database(node, context, plan_);
    metadata_.offer_outputs(node, type);
    for (const auto& [port, edge] : node.edges_out) context.outputs_[port] = &metadata_.of(edge);
  }

  void lay_outputs(const GraphNode& node, NodeContext& context) {
    for (const auto& [port, edge] : node.edges_out) {
      if (fed_.contains(edge)) context.emit(port, fed_rows(context, *fed_[edge], context.output(port).schema()));
      if (!context.emitted_.contains(port)) context.emit(port, empty_stream(context, context.output(port).schema()));
      const Stream& stream = laid_[edge].emplace(context.emitted_.at(port));
      context.record().outputs.push_back({port, stream.id});
      if (!caller_) context.name_stream(fmt::format("{}:{}", node.id, port), stream);
    }
  }

  // Emits records from the other side of a subgraph's border.
  void give(const GraphNode& node, NodeContext& context, size_t port, const Records& records) {
    if (!node.edges_out.contains(port)) return;
    metadata_.offer(node.edges_out.at(port), records.metadata);
    context.outputs_[port] = &metadata_.of(node.edges_out.at(port));
    context.emit(port, records.stream);
  }

  // Returns whether all its nodes were bound.
  bool bind_subgraph(const GraphNode& node, NodeContext& context) {
    constexpr size_t deepest = 20, most_nodes = 10'000;
    const size_t depth = caller_ ? caller_->depth + 1 : 1;
    if (depth > deepest || plan_.steps.size() > most_nodes)
      throw invalid("subgraphs nest more than {} deep, or make more than {} nodes", deepest, most_nodes);
    const auto subgraph = std::make_shared<const Subgraph>(graph_, node, plan_.run.files);
    plan_.kept.push_back(subgraph);
    const size_t earlier_problems = problems_.size();
    Planner inner(subgraph->graph, plan_, problems_);
    inner.caller_.emplace(Caller{*this, node, context, depth});
    for (const GraphNode& own : subgraph->graph.nodes) {
      for (const auto& [port, edge] : own.edges_in) {
        const auto outer = node.edges_out.find(port);
        if (own.type == subgraph_output && outer != node.edges_out.end() && metadata_.has(outer->second))
          inner.metadata_.offer(edge, metadata_.of(outer->second));
      }
    }
    inner.build();
    return problems_.size() == earlier_problems && inner.has_laid_all();
  }

  bool has_laid_all() const {
    return std::ranges::all_of(graph_.order, [this](size_t index) {
      return std::ranges::all_of(graph_.nodes[index].edges_out,
                                 [this](const auto& end) { return laid_[end.second].has_value(); });
    });
  }

  const Graph& graph_;
  Plan& plan_;
  std::vector<Error>& problems_;
  std::optional<Caller> caller_;
  std::map<size_t, const Feed*> fed_;  // By edge.
  EdgeMetadata metadata_;
  std::map<std::string, std::shared_ptr<void>> shared_;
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
  std::vector<Error> problems;
  Planner(*graph, plan, problems).build(feeds);
  return problems;
}

}  // namespace samovar::clover
