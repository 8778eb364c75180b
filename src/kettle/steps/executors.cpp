#include "data/column_builder.hpp"
#include "kettle/child_step.hpp"
#include "kettle/execution_results.hpp"
#include "kettle/job_run.hpp"
#include "kettle/kept_rows.hpp"
#include "kettle/listed_field.hpp"
#include "kettle/log_lines.hpp"
#include "kettle/row_groups.hpp"
#include "kettle/transformation_run.hpp"
#include "operators/hops.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  ChildReference child;
  int group_size = -1, group_time = -1;
  InputField group_field;
  MappedVariables variables;
  ExecutionResults results;
  StepName rows_target, files_target, input_target;
  std::vector<ListedField> rows_fields;
  std::string file_field;

  static void describe(OptionSet<Options>& set) {
    set.add("child", &Options::child).tag(".");
    set.add("group_size", &Options::group_size).variables().doc("The rows for each run, as its result rows. 0 is all.");
    set.add("group_field", &Options::group_field)
        .variables()
        .doc("Without a size: a change of this field starts a new run.");
    set.add("group_time", &Options::group_time).variables().doc("Without either: the milliseconds to gather rows for.");
    set.add("parameters", &Options::variables);
    set.add("results", &Options::results).tag(".");
    set.add("result_rows_target_step", &Options::rows_target).doc("The step that gets the child's result rows.");
    set.add("result_rows_fields", &Options::rows_fields).tag("result_rows_field").doc("Their fields.");
    set.add("result_files_target_step", &Options::files_target).doc("The step that gets the child's result files.");
    set.add("result_files_file_name_field", &Options::file_field).doc("The field for their names.");
    set.add("executors_output_step", &Options::input_target).doc("The step that gets a copy of the input.");
  }
};

enum Port : size_t { InputCopy, Results, Rows, Files };

class Execute final : public Stage {
 public:
  Execute(Options options, std::shared_ptr<const XmlDocument> child, StepContext& step, Schema input,
          ReturnedRows returned)
      : options_(std::move(options)),
        passed_(options_.variables.passed()),
        child_(std::move(child)),
        caller_(step.transformation()),
        variables_(step.variables()),
        input_(std::move(input)),
        returned_(std::move(returned)),
        returns_rows_(has_hop_to(step, options_.rows_target)) {
    if (options_.group_size >= 0) {
      rule_.rows = options_.group_size;
    } else if (!options_.group_field.empty()) {
      rule_.field = require(input_, options_.group_field);
    } else {
      rule_.time = std::chrono::milliseconds(options_.group_time);
    }
    for (const PassedParameter& listed : passed_.listed) {
      if (is_job(*child_) && !listed.field.empty()) input_.require(listed.field);
    }
  }

  std::string describe() const override { return fmt::format("run {}", child_->path); }
  Effects effects() const override { return {.writes = true}; }

  void run(Ports& ports) override {
    for_each_group(ports, input_, rule_, [&](const ResultRows& group) {
      if (!options_.input_target.empty())
        for_each_batch(group, [&](const Schema&, const Batch& batch) { ports.emit(batch, InputCopy); });
      const int64_t start = current_time().millis;
      const Result result = run_child(group);
      if (caller_.stop_token().stop_requested()) throw Cancelled();
      if (returns_rows_) returned_.add(result.rows, ports, Rows);
      if (!options_.results.target.empty())
        ports.emit(options_.results.row(result, current_time().millis - start), Results);
      for (const ResultFile& file : options_.files_target.empty() ? std::vector<ResultFile>() : result.files) {
        ports.emit({1, std::vector(options_.file_field.empty() ? 0 : 1, constant_text(file_uri(file.path)))}, Files);
      }
    });
  }

 private:
  // A job's parameters come from the group's first row, and a transformation's from its last.
  NamedValues parameters(const ResultRows& group) const {
    const bool for_job = is_job(*child_);
    const Spool& batches = group.parts().front()->batches;
    const Batch batch = batches.read(for_job ? 0 : batches.size() - 1);
    const ResultRow row{input_, batch, for_job ? 0 : batch.rows - 1};
    const auto field_value = [&](const std::string& field) {
      const auto index = input_.find(field);
      return index ? row.text(*index, caller_.resources().values) : "";
    };
    PassedParameters passed = passed_;
    for (PassedParameter& listed : passed.listed) {
      if (for_job && !trimmed(listed.value).empty()) listed.field.clear();
    }
    return parameters_for(*child_, passed, variables_, field_value, true);
  }

  // As in Kettle, a child that fails shows only in the log and in its results.
  Result run_child(const ResultRows& group) const {
    LogText text(caller_.resources().log);
    DocumentRun child(caller_.family(), &caller_, child_,
                      {parameters(group),
                       passed_.passes_all,
                       caller_.invocation().arguments,
                       {.rows = group},
                       options_.results.log_text.empty() ? nullptr : &text.log()});
    Result result;
    std::vector<Error> errors;
    if (child.is_job()) {
      JobOutcome outcome = run_job(child);
      std::tie(result, errors) = std::tie(outcome.result, outcome.errors);
      for (const Error& error : outcome.has_started ? std::vector<Error>() : errors) {
        child.resources().log.write(LogLevel::Error, child.name(), error.describe());
      }
    } else {
      TransformationOutcome outcome = run_transformation(child);
      std::tie(result, errors) = std::tie(outcome.result, outcome.errors);
    }
    for (const Error& error : errors) {
      if (error.kind == ErrorKind::Unsupported) throw Error(error);
    }
    result.log_text = text.text();
    return result;
  }

  const Options options_;
  const PassedParameters passed_;
  const std::shared_ptr<const XmlDocument> child_;
  DocumentRun& caller_;
  const Variables& variables_;
  const Schema input_;
  ReturnedRows returned_;
  const bool returns_rows_;
  GroupRule rule_;
};

template <DocumentKind Kind>
void bind(const Options& options, StepContext& step) {
  const auto child = load_child(options.child, Kind, step.transformation());
  const Stream input = convert_all(step, step.input());
  Schema files;
  if (!options.file_field.empty())
    files.append(Kind == DocumentKind::Job ? Field{"filename", Type::String, {.length = 255}}
                                           : Field{options.file_field});
  using enum ReturnedRows::Naming;
  const ReturnedRows returned(step, schema_of(options.rows_fields),
                              Kind == DocumentKind::Job ? ByPosition
                              : input.endless           ? ByName
                                                        : Own);
  std::vector<Stream> ports = step.add(std::make_unique<Execute>(options, child, step, input.schema, returned), {input},
                                       {input.schema, options.results.schema(), returned.schema(), files});
  std::optional<Stream> first;
  for (const auto& [target, port] :
       {std::pair(options.input_target, InputCopy), std::pair(options.results.target, Results),
        std::pair(options.rows_target, Rows), std::pair(options.files_target, Files)}) {
    if (!has_hop_to(step, target)) continue;
    const Stream stream = port == Rows ? returned.stream(step, ports[Rows]) : ports[port];
    step.emit_to(target, stream);
    if (!first) first = stream;
  }
  step.emit(first ? *first : empty_stream(step, input.schema));
}

const Step transformation_executor = define_step("TransExecutor", bind<DocumentKind::Transformation>)
                                         .doc("Runs a transformation for each row or group of rows.");
const Step job_executor =
    define_step("JobExecutor", bind<DocumentKind::Job>).doc("Runs a job for each row or group of rows.");

}  // namespace
}  // namespace samovar::kettle
