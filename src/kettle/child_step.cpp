#include "kettle/child_step.hpp"

#include "engine/connected_binding.hpp"
#include "kettle/database_step.hpp"
#include "kettle/kept_rows.hpp"
#include "kettle/transformation_run.hpp"
#include "operators/hops.hpp"

namespace samovar::kettle {

Invocation invocation_for(const XmlDocument& child, const PassedParameters& passed, const StepContext& step) {
  return {parameters_for(child, passed, step.variables(), {}, false), passed.passes_all,
          step.transformation().invocation().arguments};
}

void ask_for_second_binding(const StepContext& step) { databases_of(step.transformation(), step.run()); }

const Stream& StreamsInside::at(const std::string& step) const {
  if (!by_step.contains(step)) throw FieldsUnknown();
  return by_step.at(step);
}

StreamsInside bind_inside(Plan& plan, StepContext& step, std::shared_ptr<const XmlDocument> child,
                          const PassedParameters& passed, MappingLink link) {
  DocumentRun& caller = step.transformation();
  Invocation invocation = invocation_for(*child, passed, step);
  const auto run = std::make_shared<DocumentRun>(caller.family(), &caller, std::move(child), std::move(invocation));
  plan.kept.push_back(run);
  link.is_inside_caller = true;
  run->mapping = &link;
  auto callers_streams = std::exchange(plan.named_streams, {});
  std::vector<Error> problems;
  try {
    problems = plan_transformation(*run, plan);
  } catch (const Error& error) {
    problems = {error};
  }
  run->mapping = nullptr;
  const auto named = std::exchange(plan.named_streams, std::move(callers_streams));
  if (!problems.empty()) {
    Error& problem = problems.front();
    if (caller.mapping == nullptr)
      problem.message += fmt::format("\n  The step {} of {} calls it.", shown(step.name()), caller.document().path);
    throw Error(problem);
  }
  StreamsInside streams;
  for (const auto& [name, copies] : named) {
    Builder builder(plan, *plan.nodes[copies.front().id.node].step);
    streams.by_step.emplace(name, concatenate(builder, copies));
  }
  return streams;
}

Schema fields_inside(StepContext& step, const std::shared_ptr<const XmlDocument>& child, const PassedParameters& passed,
                     const std::string& into, const std::string& from) {
  RunContext context(step.transformation().resources());
  Plan trial(context);
  MappingLink link;
  if (!into.empty()) {
    link.feeds[into] = [&input = step.input()](Builder& builder) {
      Stream rows = empty_stream(builder, input.schema);
      rows.has_no_rows = input.has_no_rows;
      return rows;
    };
  }
  StreamsInside streams;
  const auto bind_trial = [&] {
    streams = bind_inside(trial, step, child, passed, link);
    return std::vector<Error>();
  };
  bind_trial();
  if (!streams.by_step.contains(from)) {
    ask_for_second_binding(step);
    if (is_bound_to_run(step.whole_plan())) bind_connected(trial, Intent::Look, bind_trial);
  }
  return streams.at(from).schema;
}

std::string step_in(const XmlDocument& child, const StepName& step) {
  std::vector<std::string> names;
  for (const Transformation shape(child); const StepNode& node : shape.steps) {
    if (equals_ignoring_case(node.name, step.text)) return node.name;
    names.push_back(node.name);
  }
  throw invalid("\"{}\" has no step {}.{}", child.path, shown(step.text), suggestion(step.text, names)).at(step.place);
}

bool has_hop_to(const StepContext& step, const StepName& target) {
  return std::ranges::any_of(step.output_steps(),
                             [&](const auto& name) { return equals_ignoring_case(name, target.text); });
}

ResultRows run_between(DocumentRun& child, const std::string& into, const ResultRows& rows, const Schema& schema,
                       const std::string& from) {
  MappingLink link;
  if (!into.empty()) link.feeds[into] = [&](Builder& builder) { return read_rows(builder, rows, schema); };
  child.mapping = &link;
  auto returned = std::make_shared<const ResultRows>();
  const TransformationOutcome outcome = run_transformation(child, [&](Plan& plan) {
    for (const auto& [name, copies] : plan.named_streams) {
      if (name != from) continue;
      Builder builder(plan, *plan.nodes[copies.front().id.node].step);
      returned = keep_rows(builder, concatenate(builder, copies));
    }
  });
  child.mapping = nullptr;
  if (child.caller()->stop_token().stop_requested()) throw Cancelled();
  if (!outcome.errors.empty()) throw Error(outcome.errors.front());
  return *returned;
}

ReturnedRows::ReturnedRows(const StepContext& step, Schema listed, Naming naming)
    : listed_(std::move(listed)), naming_(naming) {
  const DocumentRun& run = step.transformation();
  if (naming != Naming::ByPosition) ask_for_second_binding(step);
  is_run_ = is_bound_to_run(step.whole_plan());
  const bool is_inside = run.mapping != nullptr && run.mapping->is_inside_caller;
  if (is_run_ && naming == Naming::Own && !is_inside) late_ = std::make_shared<ResultRows>();
}

Stream ReturnedRows::stream(StepContext& step, const Stream& port) const {
  if (late_) return late_rows(step, late_, listed_);
  // The list may be out of date, and a stream without rows is not held to its fields.
  return is_run_ || naming_ == Naming::ByPosition ? port : empty_stream(step, listed_);
}

void ReturnedRows::add(const ResultRows& rows, Ports& ports, size_t port) {
  for_each_batch(rows, [&](const Schema& schema, const Batch& batch) {
    if (!late_) return ports.emit(as_listed(schema, batch, ports.run().values), port);
    const bool continues = last_part_ && last_part_->schema.storage_types() == schema.storage_types();
    if (!continues) last_part_ = std::make_shared<ResultRows::Part>(schema, ports.run());
    last_part_->append(batch);
    if (!continues) late_->append(ResultRows(last_part_));
  });
}

Batch ReturnedRows::as_listed(const Schema& schema, const Batch& batch, const ValueSettings& settings) const {
  const bool has_names = naming_ != Naming::ByPosition;
  if (has_names ? schema.size() != listed_.size() : schema.size() < listed_.size()) {
    throw invalid("the step must list the fields that come back, which are: {}", join(schema.names(), ", "));
  }
  const Fields fields(schema, settings);
  std::vector<Expr> values;
  for (const Field& field : listed_)
    values.push_back(fields.as(field.type, fields[has_names ? schema.require(field.name) : values.size()]));
  RowErrors errors;
  Batch result{batch.rows, Evaluation(batch, errors)(values)};
  if (!errors.empty())
    throw invalid("a row that came back does not fit the listed fields: {}", errors.all().front().message);
  return result;
}

}  // namespace samovar::kettle
