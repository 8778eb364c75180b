#include <list>
#include <stdexcept>
#include <utility>

#include "engine/connected_binding.hpp"
#include "kettle/database_step.hpp"
#include "kettle/document_run.hpp"
#include "kettle/empty_variable.hpp"
#include "kettle/error_hop.hpp"
#include "kettle/kept_rows.hpp"
#include "kettle/log_tables.hpp"
#include "kettle/opening_script.hpp"
#include "kettle/partitioning.hpp"
#include "kettle/transformation.hpp"
#include "operators/hops.hpp"

namespace samovar::kettle {

// Binds the steps in order, and lays the streams that each gives on its hops.
class Planner {
 public:
  Planner(DocumentRun& run, const Variables& variables, Plan& plan, const std::vector<Feed>& feeds)
      : shape_(run.document()),
        run_(run),
        variables_(variables),
        plan_(plan),
        steps_(shape_.steps.size()),
        laid_(shape_.hops.size()) {
    std::vector<std::string> names;
    for (const StepNode& step : shape_.steps) names.push_back(step.name);
    for (const Feed& feed : feeds) {
      const auto found =
          std::ranges::find_if(names, [&](const auto& name) { return equals_ignoring_case(name, feed.step); });
      if (found == names.end()) throw no_such_step(feed.step, names);
      steps_[found - names.begin()].feed = feed;
    }
  }

  std::vector<Error> build() {
    for (size_t step = 0; step < steps_.size(); ++step) attempt(step, [&] { identify(step); });
    merge_copies();
    for (size_t step = 0; step < steps_.size() && is_bound_to_run(plan_) && problems_.empty(); ++step) {
      attempt(step, [&] { run_opening_script(*shape_.steps[step].element, run_, plan_.run, scope_of(step, 0)); });
      if (!problems_.empty()) return std::move(problems_);
    }
    for (size_t hop = 0; hop < laid_.size(); ++hop) laid_[hop].resize(steps_[shape_.hops[hop].to].instances);
    return bind_ready();
  }

  bool has_waiting_steps() const { return !unconnected_.empty(); }

  // Once all that was bound has run.
  std::vector<Error> bind_waiting() {
    for (const auto& [stream, rows] : std::exchange(kept_, {})) {
      Builder builder(plan_, *plan_.nodes[stream->id.node].step);
      *stream = at_place(builder.record().place,
                         [&, &stream = stream, &rows = rows] { return read_rows(builder, *rows, stream->schema); });
    }
    for (auto& [step, context] : std::exchange(unconnected_, {})) {
      steps_[step].has_late_rows = false;
      connect(step, context, {}, std::nullopt);
    }
    return bind_ready();
  }

 private:
  struct State {
    const StepType* type = nullptr;
    std::optional<Partitioning> partitioning;
    std::optional<Feed> feed;
    Schema fed_schema;
    size_t copies = 1;
    size_t instances = 1;     // How many copies are in the plan.
    bool is_unknown = false;  // It, or a step before it, has a problem.
    bool is_bound = false, has_late_rows = false;
  };

  std::vector<Error> bind_ready() {
    const auto is_waiting = [&](size_t hop) {
      const State& from = steps_[shape_.hops[hop].from];
      return !from.is_bound || from.has_late_rows;
    };
    for (size_t step = 0; step < steps_.size(); ++step) {
      if (steps_[step].is_bound || std::ranges::any_of(shape_.steps[step].hops_in, is_waiting)) continue;
      steps_[step].is_bound = true;
      if (!steps_[step].is_unknown) attempt(step, [&] { bind_copies(step); });
    }
    if (has_waiting_steps() && problems_.empty()) keep_rows_for_waiting_steps();
    return std::move(problems_);
  }

  void keep_rows_for_waiting_steps() {
    const auto keep = [&](Stream& stream) {
      Builder builder(plan_, *plan_.nodes[stream.id.node].step);
      if (stream.endless)
        throw unsupported("an endless stream cannot join the rows that a child gives back").at(builder.record().place);
      const auto late = rows_behind(plan_, stream);
      kept_.emplace_back(&stream, late ? late : keep_rows(builder, stream));
    };
    for (auto& [step, context] : unconnected_) {
      keep(*context.output_);
      for (auto& [target, stream] : context.routes_) keep(stream);
    }
    for (size_t hop = 0; hop < laid_.size(); ++hop) {
      if (steps_[shape_.hops[hop].to].is_bound) continue;
      for (std::vector<Stream>& streams : laid_[hop]) std::ranges::for_each(streams, keep);
    }
  }

  Place place_of(size_t step) const {
    return {shape_.document.path, shape_.steps[step].element->line, shape_.steps[step].name};
  }

  template <class Work>
  void attempt(size_t step, const Work& work) {
    try {
      work();
    } catch (const FieldsUnknown&) {
      steps_[step].is_unknown = true;
    } catch (const std::exception&) {
      problems_.push_back(
          blame_empty_variable(current_error().at(place_of(step)), *shape_.steps[step].element, variables_));
      steps_[step].is_unknown = true;
    }
  }

  void identify(size_t step) {
    constexpr int64_t most_copies = 1000;
    const XmlElement& element = *shape_.steps[step].element;
    State& state = steps_[step];
    state.type = Catalogue<StepType>::find(element.text_at("type"));
    if (state.type == nullptr && state.feed) state.type = Catalogue<StepType>::find("Dummy");
    if (state.type == nullptr) throw unsupported("the step type {} is not supported", shown(element.text_at("type")));
    state.partitioning = partitioning_of(element, shape_.document.root);
    const std::string copies = state.partitioning ? std::to_string(state.partitioning->ids.size())
                                                  : variables_.expand(element.text_at("copies"));
    require_no_variables(copies);
    const int64_t count = copies.empty() ? 1 : parse_integer(trimmed(copies)).value_or(0);
    if (count < 1 || count > most_copies) throw invalid("its copies, {}, must be 1 to {}", shown(copies), most_copies);
    state.copies = state.instances = count;
  }

  bool repartitions(const Hop& hop) const {
    return steps_[hop.to].partitioning && steps_[hop.to].partitioning != steps_[hop.from].partitioning;
  }

  // Between steps with the same number of copies, each copy feeds only its own.
  bool is_one_to_one(const Hop& hop) const {
    return steps_[hop.from].copies == steps_[hop.to].copies && !repartitions(hop);
  }

  // One operator on the pool does the work of a stateless step's copies, and keeps the order of rows.
  void merge_copies() {
    for (size_t step = 0; step < steps_.size(); ++step) {
      const XmlElement& element = *shape_.steps[step].element;
      const auto tag = steps_[step].type == nullptr ? std::nullopt : steps_[step].type->stateless_if;
      const bool knows_its_copy = shape_.document.source_of(element.outer).find("Internal.Step.") != std::string::npos;
      if (tag && (tag->empty() || is_yes(element.text_at(*tag))) && !knows_its_copy && !steps_[step].partitioning)
        steps_[step].instances = 1;
    }
    for (bool changed = true; std::exchange(changed, false);) {
      for (const Hop& hop : shape_.hops) {
        State &from = steps_[hop.from], &to = steps_[hop.to];
        if (!is_one_to_one(hop) || from.instances == to.instances) continue;
        from.instances = to.instances = from.copies;
        changed = true;
      }
    }
  }

  void bind_copies(size_t step) {
    const StepNode& node = shape_.steps[step];
    State& state = steps_[step];
    for (const size_t hop : node.hops_in) state.is_unknown |= steps_[shape_.hops[hop].from].is_unknown;
    for (size_t copy = 0; copy < state.instances; ++copy) {
      const Variables& scope = scope_of(step, copy);
      const OptionSource source{[&](std::string_view text) { return scope.expand(text); }};
      if (state.is_unknown) return state.type->bind(*node.element, source, nullptr);
      StepRecord& record = plan_.add_step(place_of(step), std::string(state.type->ids.front()), copy);
      std::vector<HopInput> inputs;
      for (const size_t hop : node.hops_in) {
        inputs.push_back({shape_.steps[shape_.hops[hop].from].name, std::move(laid_[hop][copy])});
        for (const Stream& stream : inputs.back().streams) record.inputs.push_back({record.inputs.size(), stream.id});
      }
      if (run_.mapping != nullptr && copy == 0 && run_.mapping->feeds.contains(node.name)) {
        Builder builder(plan_, record);
        inputs.push_back({"", {run_.mapping->feeds.at(node.name)(builder)}});
        record.inputs.push_back({record.inputs.size(), inputs.back().streams.front().id});
      }
      StepContext context(plan_, record, run_, scope, {copy, state.instances}, std::move(inputs));
      for (const size_t hop : node.hops_out) context.output_steps_.push_back(shape_.steps[shape_.hops[hop].to].name);
      std::optional<size_t> error_hop = error_hop_of(step);
      context.has_error_hop_ = error_hop.has_value();
      bind(step, source, context);
      state.has_late_rows =
          rows_behind(plan_, *context.output_) || std::ranges::any_of(context.routes_, [&](const auto& route) {
            return rows_behind(plan_, route.second) != nullptr;
          });
      if (state.has_late_rows) unconnected_.emplace_back(step, context);
      if (!state.has_late_rows) connect(step, context, source, error_hop);
    }
  }

  const Variables& scope_of(size_t step, size_t copy) {
    auto scope = std::make_shared<Variables>(&variables_);
    plan_.kept.push_back(scope);
    scope->set("Internal.Step.Name", shape_.steps[step].name);
    scope->set("Internal.Step.CopyNr", std::to_string(copy));
    scope->set("Internal.Step.Unique.Number", std::to_string(copy));
    scope->set("Internal.Step.Unique.Count", std::to_string(steps_[step].copies));
    if (const std::optional<Partitioning>& partitioning = steps_[step].partitioning) {
      scope->set("Internal.Step.Partition.ID", partitioning->ids[copy]);
      scope->set("Internal.Step.Partition.Number", fmt::format("{:03}", copy));
    }
    return *scope;
  }

  std::optional<size_t> hop_to(size_t step, std::string_view target) const {
    for (const size_t hop : shape_.steps[step].hops_out) {
      if (equals_ignoring_case(shape_.steps[shape_.hops[hop].to].name, target)) return hop;
    }
    return std::nullopt;
  }

  // Where a step type has no error handling, Kettle treats that hop as any other.
  std::optional<size_t> error_hop_of(size_t step) const {
    const XmlElement* handling = shape_.steps[step].error_handling;
    if (handling == nullptr || !steps_[step].type->reject_format) return std::nullopt;
    return hop_to(step, handling->text_at("target_step"));
  }

  // The step is bound only to learn its fields, unless that would take a database.
  void bind_fed(size_t step, const OptionSource& source, StepContext& context) {
    const XmlElement& element = *shape_.steps[step].element;
    const size_t first_node = plan_.nodes.size(), first_name = plan_.named_streams.size();
    Schema declared;
    try {
      if (element.text_at("connection").empty()) steps_[step].type->bind(element, source, &context);
      if (context.output_) declared = context.output_->schema;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): such as a variable in the name of a file that is not read
    }
    while (plan_.nodes.size() > first_node) plan_.nodes.pop_back();
    plan_.named_streams.resize(first_name);
    context.routes_.clear();
    // Of several copies, the first gives all rows.
    const Stream rows = context.copy().number == 0 ? fed_rows(context, *steps_[step].feed, declared)
                                                   : empty_stream(context, steps_[step].fed_schema);
    steps_[step].fed_schema = rows.schema;
    context.emit(rows);
    context.reject_from(empty_stream(context, rows.schema));
  }

  void bind(size_t step, const OptionSource& source, StepContext& context) {
    if (steps_[step].feed) return bind_fed(step, source, context);
    const auto is_idle = [](const HopInput& hop) { return std::ranges::all_of(hop.streams, &Stream::has_no_rows); };
    const bool has_only_idle_hops = !context.hops_.empty() && std::ranges::all_of(context.hops_, is_idle);
    try {
      steps_[step].type->bind(*shape_.steps[step].element, source, &context);
    } catch (const Error& error) {
      // Real files keep branches behind a disabled hop. Kettle looks for their fields at the first row, so never.
      const bool is_idle_step = has_only_idle_hops || (context.input_ && context.input_->has_no_rows);
      // A problem that names a step already is one inside a mapping.
      if (error.kind != ErrorKind::Invalid || !is_idle_step || !error.place.step.empty()) throw;
      context.routes_.clear();
      context.rejecting_.reset();
      context.emit(empty_stream(context, {}));
    }
    if (!context.output_) throw std::logic_error("the step emits nothing");
  }

  void connect(size_t step, StepContext& context, const OptionSource& source, std::optional<size_t> error_hop) {
    const StepNode& node = shape_.steps[step];
    const Stream& output = *context.output_;
    std::vector<size_t> hops = node.hops_out;
    context.name_stream(node.name, output);
    if (error_hop) {
      std::erase(hops, *error_hop);
      const Stream& rejecting = context.rejecting_ ? *context.rejecting_ : output;
      const RejectFormat format = context.reject_format_.value_or(*steps_[step].type->reject_format);
      const Stream rejects =
          rejecting.has_no_rows ? rejecting : error_rows(context, rejecting, format, *node.error_handling, source);
      context.record().rejects = rejects.id;
      context.name_stream(node.name + "#error", rejects);
      lay(context, rejects, {*error_hop}, false);
    }
    std::vector<Stream> sent;
    for (const auto& [target, stream] : context.routes_) {
      const std::optional<size_t> hop = hop_to(step, target.text);
      if (!hop) throw invalid("no enabled hop leads to its target step {}", shown(target.text)).at(target.place);
      lay(context, stream, {*hop}, false);
      sent.push_back(stream);
      std::erase(hops, *hop);
    }
    if (!context.routes_.empty()) {
      if (!hops.empty()) lay(context, empty_stream(context, output.schema), hops, true);
    } else {
      const std::string& distributes = node.element->text_at("distribute");
      sent =
          hops.empty() ? std::vector{output} : lay(context, output, hops, !distributes.empty() && !is_yes(distributes));
    }
    for (const Stream& stream : sent) context.record().outputs.push_back({context.record().outputs.size(), stream.id});
  }

  // Copies or distributes a stream over the hops and the copies at their ends, and returns what was laid.
  std::vector<Stream> lay(StepContext& context, const Stream& stream, const std::vector<size_t>& hops, bool copies) {
    std::vector<std::vector<Stream>*> ends;
    std::vector<size_t> turns;
    std::vector<Stream> partitions;
    for (const size_t hop : hops) {
      const State& target = steps_[shape_.hops[hop].to];
      if (repartitions(shape_.hops[hop])) {
        const std::vector<Stream> parts = partition(context, stream, *target.partitioning);
        for (size_t copy = 0; copy < parts.size(); ++copy)
          laid_[hop][copy].push_back(partitions.emplace_back(parts[copy]));
        continue;
      }
      const bool is_paired = is_one_to_one(shape_.hops[hop]);
      for (size_t copy = 0; copy < (is_paired ? 1 : target.copies); ++copy) {
        const size_t instance = (is_paired ? context.copy().number : copy) % target.instances;
        if (copies || copy < target.instances) ends.push_back(&laid_[hop][instance]);
        turns.push_back(ends.size() - 1);
      }
    }
    std::vector<Stream> streams =
        copies || ends.empty() ? std::vector(ends.size(), stream) : distribute(context, stream, turns);
    for (size_t i = 0; i < ends.size(); ++i) ends[i]->push_back(streams[i]);
    streams.insert(streams.end(), partitions.begin(), partitions.end());
    return streams;
  }

  const Transformation shape_;
  DocumentRun& run_;
  const Variables& variables_;
  Plan& plan_;
  std::vector<State> steps_;
  std::vector<std::vector<std::vector<Stream>>> laid_;  // By hop and by the copy that it leads to.
  std::vector<Error> problems_;
  std::list<std::pair<size_t, StepContext>> unconnected_;  // The steps with late rows.
  std::vector<std::pair<Stream*, std::shared_ptr<const ResultRows>>> kept_;
};

namespace {

// Keeps the planner for the steps that wait.
struct BindLater final : Stage {
  explicit BindLater(std::unique_ptr<Planner> waiting) : planner(std::move(waiting)) {}

  std::string describe() const override { return "bind the remaining steps"; }
  void run(Ports& /*ports*/) override {}

  std::unique_ptr<Planner> planner;
};

void keep_if_waiting(std::unique_ptr<Planner> planner, Plan& plan) {
  if (!planner->has_waiting_steps()) return;
  Builder(plan, plan.add_step({}, "planner"))
      .add(std::make_unique<BindLater>(std::move(planner)), {}, std::vector<Schema>());
}

}  // namespace

bool bind_waiting_steps(Plan& plan) {
  std::unique_ptr<Planner> planner;
  for (Node& node : plan.nodes) {
    if (auto* later = dynamic_cast<BindLater*>(node.op.get()); later != nullptr) planner = std::move(later->planner);
  }
  if (!planner) return false;
  for (Node& node : plan.nodes) {
    plan.kept.emplace_back(std::move(node.op));
    node.inputs.clear();
  }
  plan.named_streams.clear();
  if (const std::vector<Error> problems = planner->bind_waiting(); !problems.empty()) throw Error(problems.front());
  keep_if_waiting(std::move(planner), plan);
  return true;
}

std::vector<Error> plan_transformation(DocumentRun& run, Plan& plan, const std::vector<Feed>& feeds) {
  const XmlDocument& document = run.document();
  const std::shared_ptr<const Variables> variables = run.variables();
  plan.kept.push_back(variables);
  auto planner = std::make_unique<Planner>(run, *variables, plan, feeds);
  std::vector<Error> problems = planner->build();
  // Steps that wait for rows have yet to say that they use a database.
  const auto has_connection = [](const XmlElement* step) { return !step->text_at("connection").empty(); };
  if (planner->has_waiting_steps() && std::ranges::any_of(document.root.all("step"), has_connection))
    databases_of(run, plan.run);
  keep_if_waiting(std::move(planner), plan);
  // Using a database also has the steps bound again, when the run has its batch number and its date range.
  for (const LogTable& table : log_tables(run)) {
    try {
      link_to(run, plan.run, *variables, table.connection);
    } catch (Error& error) {
      error.message = fmt::format("the log table {}: {}", shown(table.name.table), error.message);
      problems.push_back(error.at({.document = document.path}));
    }
  }
  return problems;
}

}  // namespace samovar::kettle
