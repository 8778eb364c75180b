#pragma once

#include "clover/component.hpp"

namespace samovar::clover {

// The .sgrf that a SUBGRAPH node names. The planner binds its nodes in place of that one.
struct Subgraph {
  // `node` is in `parent`. Throws for what cannot run in one phase.
  Subgraph(const Graph& parent, const GraphNode& node, const FileSystem& files);

  const XmlDocument document;
  const Graph graph;
};

constexpr std::string_view subgraph_type = "SUBGRAPH", subgraph_input = "SUBGRAPH_INPUT",
                           subgraph_output = "SUBGRAPH_OUTPUT";

}  // namespace samovar::clover
