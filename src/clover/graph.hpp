#pragma once

#include "clover/metadata.hpp"
#include "document/xml.hpp"
#include "engine/plan.hpp"

namespace samovar::clover {

struct GraphNode {
  std::string id, type;
  int phase = 0;
  const XmlElement* element = nullptr;
  std::map<size_t, size_t> edges_in, edges_out;  // By port.
};

struct Edge {
  PortId from, to;
  std::string metadata;  // The id of its metadata, or of an edge with the same, or "".
  size_t line = 0;
  std::string id;
  std::string implicit_metadata;  // The id of what Clover's designer last worked out.
};

// The shape of a .grf: its enabled nodes and the edges between them.
struct Graph {
  // Throws for an edge to a missing node or to a port that has one, and for a loop. `caller` is the node that runs it
  // as a subgraph, which leaves out the nodes that are only for debugging.
  Graph(const XmlDocument& source, const NamedValues& given, const Variables& root, const FileSystem& files,
        const GraphNode* caller = nullptr);

  // The elements of <Global> with this name, such as "Sequence", and those inside its groups.
  std::vector<const XmlElement*> globals(std::string_view name) const;
  // An attribute with its parameters replaced, or "".
  std::string attribute(const XmlElement& element, std::string_view name) const;
  // By id. Throws if there is none.
  const Metadata& metadata(const std::string& id) const;

  const XmlDocument& document;
  Version version;
  Parameters parameters;
  std::vector<GraphNode> nodes;
  std::vector<Edge> edges;
  std::vector<size_t> order;  // The nodes that run, by phase, and each after those that feed it.

 private:
  mutable std::map<std::string, Metadata> metadata_;
};

// Binds every node into the plan, and returns all the problems that it finds. The plan can run if there are none.
// `root` and `document` must outlive the plan.
std::vector<Error> plan_graph(const XmlDocument& document, const Variables& root, const NamedValues& parameters,
                              Plan& plan);

}  // namespace samovar::clover
