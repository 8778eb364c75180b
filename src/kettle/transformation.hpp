#pragma once

#include "document/xml.hpp"
#include "kettle/step.hpp"
#include "operators/feed.hpp"

namespace samovar::kettle {

struct StepNode {
  std::string name;
  const XmlElement* element = nullptr;
  const XmlElement* error_handling = nullptr;  // If enabled.
  std::vector<size_t> hops_in, hops_out;       // In the order of the file.
};

struct Hop {
  size_t from, to;
};

// The shape of a .ktr: the steps that run, each after those that feed it, and the enabled hops.
struct Transformation {
  // Throws for a hop to a missing step and for a loop.
  explicit Transformation(const XmlDocument& source);

  const XmlDocument& document;
  std::vector<StepNode> steps;
  std::vector<Hop> hops;
};

// Rows that a caller gives to steps of a transformation, by their names, as if on one more hop.
struct MappingLink {
  std::map<std::string, std::function<Stream(Builder&)>> feeds;
  bool is_inside_caller = false;  // It is bound into the caller's plan.
};

// Binds every step into the plan, and returns all the problems that it finds. The plan can run if there are none.
// `run` must outlive the plan.
std::vector<Error> plan_transformation(DocumentRun& run, Plan& plan, const std::vector<Feed>& feeds = {});

// After the plan has run: if steps were waiting for late_rows, puts them in the place of those that ran, and returns
// true. Throws their first problem.
bool bind_waiting_steps(Plan& plan);

}  // namespace samovar::kettle
