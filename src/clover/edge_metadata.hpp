#pragma once

#include "clover/component.hpp"

namespace samovar::clover {

// The metadata of a graph's edges. One that names none takes it from the edge that it refers to, or from one across a
// component that keeps it.
class EdgeMetadata {
 public:
  explicit EdgeMetadata(const Graph& graph);

  // Throws if the edge has none.
  const Metadata& of(size_t edge) const;
  bool has(size_t edge) const { return !sources_[edge].id.empty() || sources_[edge].metadata != nullptr; }
  // For an edge that has none yet, and those that follow it. `metadata` must live as long as the plan.
  void offer(size_t edge, const Metadata& metadata);
  // What a node gives its output edges when nothing else does. Its inputs must have theirs.
  void offer_outputs(const GraphNode& node, const ComponentType& type);
  // For those of a node's output edges whose metadata comes from a database. The plan keeps the records.
  void ask_database(const GraphNode& node, NodeContext& context, Plan& plan);

 private:
  struct Source {
    std::string id;
    const Metadata* metadata = nullptr;
  };

  void join_across(const GraphNode& node);
  void spread(std::deque<size_t> known);

  const Graph& graph_;
  std::set<std::string> declared_;
  std::vector<Source> sources_;
  std::vector<std::vector<size_t>> heirs_;
};

}  // namespace samovar::clover
