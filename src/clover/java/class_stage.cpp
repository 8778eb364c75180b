#include "clover/java/class_stage.hpp"

#include "clover/java/graph_services.hpp"
#include "data/column_builder.hpp"
#include "engine/rejects.hpp"
#include "operators/java_ports.hpp"

namespace samovar::clover {
namespace {

using java::Object;
using Arguments = java::Services::Arguments;

class RunClass final : public Stage {
 public:
  RunClass(NodeContext& node, const ScriptSource& source, JavaWork work)
      : code_(node, source, work.ports), graph_(node, code_), work_(std::move(work)), id_(node.id()) {}

  std::string describe() const override { return "run a Java class"; }
  Effects effects() const override { return {.writes = code_.text && java::may_have_effects(*code_.text)}; }

  void run(Ports& ports) override {
    const java::StopWhen stop(ports.run().cancelled);
    java::Services services;
    define_ports(services, ports, id_);
    graph_.define(services);
    if (work_.group_of) services.define("read", [&](Arguments) { return read_with_groups(ports); });
    services.define_catchable("errorCode", [this](Arguments given) {
      work_.actions.handle(given[0].text(), given[1].integer(), given[2].integer());
      return Object();
    });
    work_.actions.open(ports);
    const ValueSettings& settings = ports.run().values;
    work_.run(code_.classes.make("samovar.clover.Component", {code_.type, services.handle(), id_, code_.attributes,
                                                              metadata_to_java(work_.ports.inputs, settings),
                                                              metadata_to_java(work_.ports.outputs, settings)}));
    work_.actions.close();
  }

 private:
  Object read_with_groups(Ports& ports) {
    std::optional<Parcel> batch = ports.read();
    if (!batch) {
      if (work_.at_end) work_.at_end(rows_);
      return {};
    }
    ColumnBuilder<int64_t> groups(batch->rows);
    for (size_t row = 0; row < batch->rows; ++row, ++rows_) {
      try {
        groups.set(row, work_.group_of(*batch, row));
      } catch (const Error& error) {
        RowErrors errors;
        errors.add(row, error.message);
        throw first_row_error(*batch, errors, ports.run().origins);
      }
    }
    batch->columns.push_back(groups.finish());
    return with_origins_as_column(*batch);
  }

  UserClass code_;
  GraphServices graph_;
  JavaWork work_;
  std::string id_;
  int64_t rows_ = 0;
};

}  // namespace

std::vector<Stream> run_in_java(NodeContext& node, const ScriptSource& source, const std::vector<Stream>& inputs,
                                JavaWork work) {
  std::vector<Schema> outputs;
  for (const Metadata* record : work.ports.outputs) outputs.push_back(record == nullptr ? Schema() : record->schema());
  return node.add(std::make_unique<RunClass>(node, source, std::move(work)), inputs, std::move(outputs));
}

}  // namespace samovar::clover
