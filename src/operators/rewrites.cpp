#include "operators/rewrites.hpp"

#include "engine/plan_passes.hpp"
#include "operators/group.hpp"
#include "operators/route.hpp"
#include "operators/sort.hpp"

namespace samovar {
namespace {

class Unsorted final : public Transform {
 public:
  std::string describe() const override { return "pass on unsorted"; }
  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override { needed[0] = wanted[0]; }
  void process(const Batch& input, Output& output) const override { output.ports[0] = input; }
};

// A node's port, and a node that reads it.
struct Reading {
  size_t port, reader;
};

std::optional<Reading> only_reading_of(const Plan& plan, size_t node) {
  std::vector<Reading> all;
  for (size_t reader = node + 1; reader < plan.nodes.size(); ++reader) {
    for (const PortId input : plan.nodes[reader].inputs) {
      if (input.node == node) all.push_back({input.port, reader});
    }
  }
  return all.size() == 1 ? std::optional(all[0]) : std::nullopt;
}

// The two change places, and each step still counts the rows that it would have seen.
void route_before_sorting(Plan& plan, size_t first, size_t second, size_t port) {
  Node &earlier = plan.nodes[first], &later = plan.nodes[second];
  const PortId source = earlier.inputs[0];
  const auto redirect = [&](PortId& id) {
    if (id.node == first) {
      id = source;
    } else if (id.node == second) {
      id = id.port == port ? PortId{second, 0} : PortId{first, id.port};
    }
  };
  for (Node& node : plan.nodes) std::ranges::for_each(node.inputs, redirect);
  for (StepRecord& step : plan.steps) {
    for (auto* ports : {&step.inputs, &step.outputs})
      std::ranges::for_each(*ports, redirect, &StepRecord::Port::stream);
    if (step.rejects) redirect(*step.rejects);
  }
  std::swap(earlier.op, later.op);
  std::swap(earlier.step, later.step);
  std::swap(earlier.outputs, later.outputs);
  later.inputs = {{first, port}};
}

void rewrite_sort(Plan& plan, size_t index) {
  Node& sort = plan.nodes[index];
  const Key* key = sort.op ? sort_key_of(*sort.op) : nullptr;
  const std::optional<Reading> reading = key == nullptr ? std::nullopt : only_reading_of(plan, index);
  if (!reading) return;
  Node& next = plan.nodes[reading->reader];
  if (!next.op || next.rejects || sort.rejects) return;
  const std::string sort_step = shown(sort.step->place.step), next_step = shown(next.step->place.step);
  if (std::unique_ptr<Operator> group = group_without_sort(*next.op, *key, plan.run)) {
    plan.rewrites.push_back(fmt::format("{} sorts its groups, so {} need not sort the rows", next_step, sort_step));
    next.op = std::move(group);
    sort.op = std::make_unique<Unsorted>();
  } else if (const auto kept = only_reading_of(plan, reading->reader); kept && routes_without_failing(*next.op)) {
    plan.rewrites.push_back(fmt::format("{} drops its rows before {} sorts them", next_step, sort_step));
    route_before_sorting(plan, index, reading->reader, kept->port);
  }
}

}  // namespace

void optimise(Plan& plan) {
  for (size_t node = 0; plan.run.rewrites && node < plan.nodes.size(); ++node) rewrite_sort(plan, node);
  prune_columns(plan);
}

}  // namespace samovar
