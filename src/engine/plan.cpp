#include "engine/plan.hpp"

#include <algorithm>

namespace samovar {
namespace {

// Holds the rows of an edge between phases. Being a stage, it runs in the later one.
class NextPhase final : public Stage {
 public:
  std::string describe() const override { return "wait for the phase"; }
  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override { needed[0] = wanted[0]; }
  void run(Ports& ports) override {
    while (auto parcel = ports.read()) ports.emit(*std::move(parcel));
  }
};

}  // namespace

StepRecord& Plan::add_step(Place place, std::string type, size_t copy, int phase) {
  StepRecord& step = steps.emplace_back();
  step.place = std::move(place);
  step.type = std::move(type);
  step.copy = copy;
  step.phase = phase;
  return step;
}

std::vector<Stream> Builder::add(std::unique_ptr<Operator> op, const std::vector<Stream>& inputs,
                                 std::vector<Schema> outputs) {
  std::vector<PortId> sources;
  for (const Stream& input : inputs) {
    const int phase = plan_.nodes[input.id.node].step->phase;
    if (phase > step_.phase) throw invalid("it is in phase {} but reads from the later phase {}", step_.phase, phase);
    const bool crosses = phase < step_.phase && dynamic_cast<NextPhase*>(op.get()) == nullptr;
    sources.push_back(crosses ? add_passing(std::make_unique<NextPhase>(), input).id : input.id);
  }
  Node& node = plan_.nodes.emplace_back();
  node.op = std::move(op);
  node.step = &step_;
  node.inputs = std::move(sources);
  std::vector<Stream> streams;
  for (Schema& schema : outputs) {
    node.outputs.emplace_back().schema = schema;
    streams.push_back({.id = {plan_.nodes.size() - 1, streams.size()},
                       .schema = std::move(schema),
                       .endless = std::ranges::any_of(inputs, &Stream::endless),
                       .has_no_rows = !inputs.empty() && std::ranges::all_of(inputs, &Stream::has_no_rows)});
  }
  return streams;
}

Stream Builder::add(std::unique_ptr<Operator> op, const std::vector<Stream>& inputs, Schema output) {
  return add(std::move(op), inputs, std::vector{std::move(output)}).front();
}

Stream Builder::add_passing(std::unique_ptr<Operator> op, const Stream& input) {
  Stream output = add(std::move(op), {input}, input.schema);
  output.order = input.order;
  return output;
}

Stream Builder::rejects_of(const Stream& output, RejectFormat format) {
  Node& node = plan_.nodes[output.id.node];
  if (node.step != &step_ || node.rejects) throw std::logic_error("the step has no operator to take rejects from");
  const auto* stage = dynamic_cast<Stage*>(node.op.get());
  const bool rejects_input = stage == nullptr || stage->rejects_input_rows();
  Schema schema = rejects_input ? plan_.port(node.inputs.front()).schema : node.outputs.front().schema;
  schema.append({"error_count", Type::Integer});
  for (const char* name : {"error_description", "error_field", "error_code"}) schema.append({name, Type::String});
  node.rejects = std::move(format);
  node.outputs.emplace_back().schema = schema;
  return {.id = {output.id.node, node.outputs.size() - 1},
          .schema = std::move(schema),
          .endless = output.endless,
          .has_no_rows = output.has_no_rows};
}

void Builder::name_stream(const std::string& name, Stream stream) {
  auto& named = plan_.named_streams;
  auto found = std::ranges::find_if(named, [&](const auto& entry) { return entry.first == name; });
  if (found == named.end()) found = named.insert(named.end(), {name, {}});
  found->second.push_back(std::move(stream));
}

}  // namespace samovar
