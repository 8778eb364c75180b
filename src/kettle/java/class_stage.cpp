#include "kettle/java/class_stage.hpp"

#include "kettle/java/metadata.hpp"
#include "kettle/java/run_services.hpp"
#include "operators/java_ports.hpp"

namespace samovar::kettle {
namespace {

using java::Object;
using Arguments = java::Services::Arguments;

// The last four columns are what putError got: the number of errors, their descriptions, fields and codes.
void reject(Ports& ports, Batch rows) {
  constexpr int64_t most_errors = 1000;
  const std::vector<Column> told(rows.columns.end() - 4, rows.columns.end());
  rows.columns.resize(rows.columns.size() - told.size());
  RowErrors errors;
  for (RowIndex row = 0; row < rows.rows; ++row) {
    const auto text = [&](size_t column) { return std::string(told[column].view<Text>()[row].view()); };
    errors.all().push_back({row, text(1), text(2), text(3)});
    for (int64_t more = std::min(told[0].view<int64_t>()[row], most_errors); more > 1; --more) errors.add(row, "");
  }
  ports.emit_later([rows = std::move(rows), errors = std::move(errors)](Output& output) {
    output.subject = rows;
    output.errors = errors;
  });
}

class RunClass final : public Stage {
 public:
  RunClass(StepContext& step, ClassPlan plan)
      : plan_(std::move(plan)),
        run_(step.transformation()),
        variables_(step.variables()),
        name_(step.name()),
        copy_(step.copy()),
        order_(run_.next_order()),
        has_error_hop_(step.has_error_hop()) {}

  std::string describe() const override { return "run a Java class"; }
  Effects effects() const override { return {.writes = plan_.has_effects}; }
  bool rejects_input_rows() const override { return plan_.rejects_input; }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    Stage::prune(wanted, needed);
    wants_all_ = plan_.targets.empty() || has_error_hop_ || std::ranges::count(wanted[0], true) > 0;
  }

  void run(Ports& ports) override {
    const java::StopWhen stop(ports.run().cancelled);
    RunServices transformation(run_);
    java::Services services;
    define_ports(services, ports, name_);
    define_variables(services, variables_);
    define_rejects(services, ports);
    services.define("addResultRows",
                    [&](Arguments given) { run_.add_rows(order_, transformation.rows_from_java(given[0])); });
    services.define("count", [&](Arguments given) {
      ports.counters().input += given[0].integer();
      ports.counters().output += given[1].integer();
      ports.counters().updated += given[2].integer();
    });

    const auto fields = [&](const Schema& schema) { return fields_to_java(schema, ports.run().values); };
    std::vector<Object> sources;
    for (const auto& [from, stream] : plan_.sources)
      sources.emplace_back(std::vector<Object>{from, fields(stream.schema)});
    const Object step = plan_.java.make(
        "samovar.kettle.ClassStep", {plan_.classes, services.handle(), transformation.handle(), plan_.clears_fields});
    step.call("setTags", {plan_.parameters, plan_.info_steps, plan_.target_steps});
    step.call("setHops", {name_, sources, plan_.targets, fields(plan_.input), fields(plan_.output),
                          has_error_hop_ ? fields(error_fields()) : Object(), wants_all_, plan_.distributes});
    if (step.call("run", {name_, copy_.number, copy_.count}).boolean()) ports.stop_sources();
  }

 private:
  const Schema& error_fields() const {
    return plan_.rejects_input ? plan_.sources.front().second.schema : plan_.output;
  }

  void define_rejects(java::Services& services, Ports& ports) const {
    services.define("reject", [&ports](Arguments given) { reject(ports, batch_with_origins(given[1])); });
    if (!has_error_hop_ || !plan_.rejects_input) return;
    // A limit on the share of rejects has to see the good rows too.
    services.define("emit", [this, &ports](Arguments given) {
      ports.emit_later([this, port = given[0].integer(), rows = batch_with_origins(given[1])](Output& output) {
        output.ports[port] = rows;
        if (port != 0) return;
        output.subject.rows = rows.rows;
        for (const Type type : error_fields().storage_types()) output.subject.columns.emplace_back(type);
      });
    });
  }

  ClassPlan plan_;
  DocumentRun& run_;
  const Variables& variables_;
  std::string name_;
  StepContext::Copy copy_;
  size_t order_;
  bool has_error_hop_, wants_all_ = true;
};

}  // namespace

std::vector<Stream> run_class(StepContext& step, ClassPlan plan) {
  std::vector<Stream> inputs;
  for (const auto& [from, stream] : plan.sources) inputs.push_back(stream);
  std::vector<Schema> outputs(1 + plan.targets.size(), plan.output);
  std::vector<Stream> streams = step.add(std::make_unique<RunClass>(step, std::move(plan)), inputs, std::move(outputs));
  // The code may make rows without reading any.
  for (Stream& stream : streams) stream.has_no_rows = false;
  step.reject_as({.separator = ""});
  return streams;
}

}  // namespace samovar::kettle
