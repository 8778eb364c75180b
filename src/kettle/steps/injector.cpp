#include "kettle/literal_field.hpp"
#include "kettle/step.hpp"
#include "operators/hops.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  std::vector<LiteralField> fields;

  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::fields).tag("fields/field").doc("The fields of its rows.");
  }
};

void bind(const Options& options, StepContext& step) {
  if (!step.input().has_no_rows) return step.emit(step.input());
  Schema schema;
  for (const LiteralField& field : options.fields) schema.append(field.field());
  step.emit(empty_stream(step, std::move(schema)));
}

const Step registration =
    define_step("Injector", bind).doc("Passes on the rows that it is given. With no hop into it, it has none.");

}  // namespace
}  // namespace samovar::kettle
