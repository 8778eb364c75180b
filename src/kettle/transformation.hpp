#pragma once

#include "document/xml.hpp"
#include "kettle/step.hpp"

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

// Binds every step into the plan, and returns all the problems that it finds. The plan can run if there are none.
// `run` must outlive the plan.
std::vector<Error> plan_transformation(DocumentRun& run, Plan& plan);

}  // namespace samovar::kettle
