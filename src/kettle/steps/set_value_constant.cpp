#include "kettle/replacement.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  bool uses_variables = false;
  std::vector<FieldReplacement> lines;

  static void describe(OptionSet<Options>& set) {
    set.add("usevar", &Options::uses_variables).doc("Expands variables in the values.");
    set.add("fields", &Options::lines).tag("fields/field").required().doc("Each field with its new value.");
  }
};

void bind(const Options& options, StepContext& step) {
  Fields fields = step.fields();
  const std::vector<ColumnIndex> positions = require_distinct(fields.schema(), options.lines);
  for (size_t i = 0; i < positions.size(); ++i) {
    Replacement replacement = options.lines[i];
    if (options.uses_variables) replacement.value = step.expand(replacement.value);
    const Field field = fields[positions[i]].field;
    fields.replace(positions[i], field, replacement.value_for(field, step.settings()));
  }
  step.emit(fields);
}

const Step registration = define_step("SetValueConstant", bind)
                              .stateless()
                              .rejects_without_field("SVC001")
                              .doc("Overwrites fields with constants.");

}  // namespace
}  // namespace samovar::kettle
