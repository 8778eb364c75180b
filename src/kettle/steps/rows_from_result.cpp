#include "kettle/document_run.hpp"
#include "kettle/field_options.hpp"
#include "kettle/step.hpp"
#include "operators/hops.hpp"

namespace samovar::kettle {
namespace {

struct ExpectedField {
  std::string name;
  Type type = Type::String;

  static void describe(OptionSet<ExpectedField>& set) {
    set.add("name", &ExpectedField::name).doc("Name of the field.");
    set.add("type", &ExpectedField::type, type_names()).lenient().doc("Its type.");
  }
};

struct Options {
  std::vector<ExpectedField> fields;

  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::fields)
        .tag("fields/field")
        .doc("The fields when there are no rows. Rows bring their own.");
  }
};

class ReadRows final : public Stage {
 public:
  explicit ReadRows(ResultRows rows) : rows_(std::move(rows)) {}

  std::string describe() const override { return "get the rows of the result"; }

  void run(Ports& ports) override {
    for (const auto& part : rows_.parts()) {
      for (size_t i = 0; i < part->batches.size(); ++i) ports.emit(part->batches.read(i));
    }
  }

 private:
  ResultRows rows_;
};

void bind(const Options& options, StepContext& step) {
  const ResultRows& rows = step.transformation().invocation().previous.rows;
  if (rows.empty()) {
    Schema schema;
    for (const auto& [name, type] : options.fields) schema.append({name, type == no_type ? Type::String : type});
    // The list is often out of date, and Kettle looks for fields only in a row.
    return step.emit(empty_stream(step, schema));
  }
  const Schema& schema = rows.parts().front()->schema;
  for (const auto& part : rows.parts()) {
    if (part->schema.storage_types() == schema.storage_types()) continue;
    throw invalid("the result rows differ: some have the fields {}, and others {}", join(schema.names(), ", "),
                  join(part->schema.names(), ", "));
  }
  step.emit(step.add(std::make_unique<ReadRows>(rows), {}, schema));
}

const Step registration = define_step("RowsFromResult", bind).doc("Emits the rows that the previous job entry left.");

}  // namespace
}  // namespace samovar::kettle
