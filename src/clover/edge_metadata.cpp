#include "clover/edge_metadata.hpp"

#include "clover/query_metadata.hpp"
#include "clover/subgraph.hpp"

namespace samovar::clover {

EdgeMetadata::EdgeMetadata(const Graph& graph)
    : graph_(graph), sources_(graph.edges.size()), heirs_(graph.edges.size()) {
  for (const XmlElement* element : graph.globals("Metadata")) declared_.emplace(graph.attribute(*element, "id"));
  std::map<std::string, size_t> by_id;
  for (size_t edge = 0; edge < graph.edges.size(); ++edge) by_id.emplace(graph.edges[edge].id, edge);
  std::deque<size_t> known;
  for (size_t edge = 0; edge < graph.edges.size(); ++edge) {
    const std::string& id = graph.edges[edge].metadata;
    if (id.empty()) continue;
    if (by_id.contains(id) && !declared_.contains(id)) {
      heirs_[by_id[id]].push_back(edge);
    } else {
      sources_[known.emplace_back(edge)].id = id;
    }
  }
  for (const GraphNode& node : graph.nodes) join_across(node);
  spread(std::move(known));
}

void EdgeMetadata::join_across(const GraphNode& node) {
  const ComponentType* type = Catalogue<ComponentType>::find(node.type);
  if (type == nullptr || node.edges_in.empty()) return;
  const auto join = [this](size_t one, size_t other) {
    heirs_[one].push_back(other);
    heirs_[other].push_back(one);
  };
  std::map<size_t, size_t> pairs = type->shared_metadata;
  for (const auto& [port, edge] : node.edges_in) {
    if (node.type == subgraph_input || node.type == subgraph_output) pairs[port] = port;
  }
  for (const auto& [in, out] : pairs) {
    if (node.edges_in.contains(in) && node.edges_out.contains(out)) join(node.edges_in.at(in), node.edges_out.at(out));
  }
  if (!type->has_one_metadata) return;
  for (const auto* side : {&node.edges_in, &node.edges_out}) {
    for (const auto& [port, edge] : *side) join(node.edges_in.begin()->second, edge);
  }
}

void EdgeMetadata::spread(std::deque<size_t> known) {
  for (; !known.empty(); known.pop_front()) {
    for (const size_t heir : heirs_[known.front()]) {
      if (!has(heir)) sources_[known.emplace_back(heir)] = sources_[known.front()];
    }
  }
}

void EdgeMetadata::offer(size_t edge, const Metadata& metadata) {
  if (has(edge)) return;
  sources_[edge].metadata = &metadata;
  spread({edge});
}

void EdgeMetadata::offer_outputs(const GraphNode& node, const ComponentType& type) {
  for (const auto& [port, edge] : node.edges_out) {
    if (const std::string& id = graph_.edges[edge].implicit_metadata; !has(edge) && declared_.contains(id))
      offer(edge, graph_.metadata(id));
    if (type.error_metadata != nullptr && port == 1) offer(edge, type.error_metadata());
    if (type.offers_input_metadata && node.edges_in.contains(0)) offer(edge, of(node.edges_in.at(0)));
  }
}

void EdgeMetadata::ask_database(const GraphNode& node, NodeContext& context, Plan& plan) {
  for (const XmlElement* element : graph_.globals("Metadata")) {
    if (graph_.attribute(*element, "connection").empty()) continue;
    const std::string id = graph_.attribute(*element, "id");
    const auto waits = [&](const auto& end) {
      return sources_[end.second].id == id && sources_[end.second].metadata == nullptr;
    };
    if (std::ranges::none_of(node.edges_out, waits)) continue;
    const auto metadata = std::make_shared<const Metadata>(
        at_place({.line = element->line}, [&] { return metadata_of_query(context, *element); }));
    plan.kept.push_back(metadata);
    for (Source& source : sources_) {
      if (source.id == id) source.metadata = metadata.get();
    }
  }
}

const Metadata& EdgeMetadata::of(size_t edge) const {
  const auto& [id, metadata] = sources_[edge];
  if (metadata != nullptr) return *metadata;
  const Place place{.line = graph_.edges[edge].line};
  const std::string name = shown(graph_.edges[edge].id);
  if (id.empty()) throw invalid("the edge {} has no metadata", name).at(place);
  if (!declared_.contains(id)) throw invalid("the edge {} has the missing metadata {}", name, shown(id)).at(place);
  return graph_.metadata(id);
}

}  // namespace samovar::clover
