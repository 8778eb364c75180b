#include <set>

#include "kettle/child_step.hpp"
#include "kettle/kept_rows.hpp"
#include "kettle/row_groups.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  ChildReference child;
  int batch_size = 0, batch_time = 0;
  StepName inject, retrieve;
  PassedParameters parameters;

  static void describe(OptionSet<Options>& set) {
    set.add("child", &Options::child).tag(".");
    set.add("batch_size", &Options::batch_size).variables().doc("The rows of a batch. Unset: all.");
    set.add("batch_time", &Options::batch_time).variables().doc("The milliseconds after which a batch ends anyway.");
    set.add("inject_step", &Options::inject).required().doc("Its step that gets the rows.");
    set.add("retrieve_step", &Options::retrieve).required().doc("Its step whose rows come back.");
    set.add("parameters", &Options::parameters);
  }
};

bool starts_afresh_for_each_batch(const StepNode& step) {
  static const std::set<std::string_view> types = {"SortRows", "GroupBy", "MemoryGroupBy", "Denormaliser", "JoinRows"};
  return types.contains(step.element->text_at("type"));
}

// Whether running it once for each batch gives what one run for all batches would.
bool remembers_nothing(const StepNode& step) {
  static const std::set<std::string_view> types = {"DBLookup", "DBJoin", "InsertUpdate", "Update",
                                                   "Delete",   "Abort",  "WriteToLog",   "Injector"};
  const XmlElement& element = *step.element;
  const StepType* type = Catalogue<StepType>::find(element.text_at("type"));
  const bool only_adds = element.text_at("type") == "TableOutput" && !is_yes(element.text_at("truncate"));
  const bool is_stateless =
      type->stateless_if && (type->stateless_if->empty() || is_yes(element.text_at(*type->stateless_if)));
  return is_stateless || only_adds || starts_afresh_for_each_batch(step) || types.contains(element.text_at("type"));
}

struct Batches {
  std::shared_ptr<const XmlDocument> child;
  Invocation invocation;
  std::string inject, retrieve;
  Schema input;
  GroupRule rule;
  bool has_error_hop;
};

class RunBatches final : public Stage {
 public:
  RunBatches(DocumentRun& caller, Batches batches) : caller_(caller), batches_(std::move(batches)) {}

  std::string describe() const override { return fmt::format("run {} for each batch", batches_.child->path); }
  Effects effects() const override { return {.writes = true}; }
  bool rejects_input_rows() const override { return true; }

  void run(Ports& ports) override {
    for_each_group(ports, batches_.input, batches_.rule, [&](const ResultRows& group) {
      DocumentRun child(caller_.family(), &caller_, batches_.child, batches_.invocation);
      try {
        const ResultRows rows = run_between(child, batches_.inject, group, batches_.input, batches_.retrieve);
        for_each_batch(rows, [&](const Schema&, const Batch& batch) { ports.emit(batch); });
      } catch (const Error& error) {
        if (!batches_.has_error_hop || error.kind == ErrorKind::Unsupported) throw;
        for_each_batch(group, [&](const Schema&, const Batch& batch) { reject(batch, error.describe(), ports); });
      }
    });
  }

 private:
  static void reject(const Batch& batch, const std::string& reason, Ports& ports) {
    ports.emit_later([batch, reason](Output& output) {
      output.subject = batch;
      for (size_t row = 0; row < batch.rows; ++row) output.errors.add(row, reason);
    });
  }

  DocumentRun& caller_;
  const Batches batches_;
};

void bind(const Options& options, StepContext& step) {
  const auto child = load_child(options.child, DocumentKind::Transformation, step.transformation());
  const std::string inject = step_in(*child, options.inject), retrieve = step_in(*child, options.retrieve);
  const Stream& input = step.input();
  const Transformation shape(*child);
  const bool has_batches = options.batch_size > 0 || options.batch_time > 0;
  if (!step.has_error_hop() && !(has_batches && std::ranges::any_of(shape.steps, starts_afresh_for_each_batch))) {
    const MappingLink link{{{inject, [&](Builder&) { return input; }}}};
    return step.emit(bind_inside(step.whole_plan(), step, child, options.parameters, link).at(retrieve));
  }

  const Schema output = fields_inside(step, child, options.parameters, inject, retrieve);
  if (const auto other = std::ranges::find_if_not(shape.steps, remembers_nothing);
      has_batches && other != shape.steps.end()) {
    throw unsupported(
        "the step {} remembers earlier batches, which is not supported beside a sort, a group or an error hop",
        shown(other->name));
  }
  const GroupRule rule{
      static_cast<size_t>(std::max(options.batch_size, 0)), {}, std::chrono::milliseconds(options.batch_time)};
  Batches batches{child,
                  invocation_for(*child, options.parameters, step),
                  inject,
                  retrieve,
                  input.schema,
                  rule,
                  step.has_error_hop()};
  step.emit(step.add(std::make_unique<RunBatches>(step.transformation(), std::move(batches)), {input}, output));
}

const Step registration =
    define_step("SingleThreader", bind)
        .rejects("STR-001")
        .doc("Passes batches of rows through another transformation, which sorts and groups each batch by itself.");

}  // namespace
}  // namespace samovar::kettle
