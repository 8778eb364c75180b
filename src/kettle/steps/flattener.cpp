#include "kettle/step.hpp"
#include "operators/pivot.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  InputField field;
  std::vector<std::string> targets;

  static void describe(OptionSet<Options>& set) {
    set.add("field_name", &Options::field).required().doc("The field whose values are spread. It is removed.");
    set.add("fields", &Options::targets)
        .tag("fields/field/name")
        .required()
        .doc("A new field for each row of a group.");
  }
};

void bind(const Options& options, StepContext& step) {
  const ColumnIndex source = require(step.input().schema, options.field);
  const size_t kept = step.input().schema.size();
  const Stream rows = flatten(step, step.input(), source, options.targets.size());
  Fields fields = step.fields(rows);
  fields.keep_first(kept);
  fields.remove(source);
  for (size_t i = 0; i < options.targets.size(); ++i) {
    Field field = rows.schema[kept + i];
    field.name = options.targets[i];
    fields.append(std::move(field), column_at(rows.schema, kept + i));
  }
  step.emit(project(step, rows, fields));
}

const Step registration = define_step("Flattener", bind)
                              .also("Flatterner")
                              .doc("Makes one row of each few consecutive rows. The other fields are the last row's.");

}  // namespace
}  // namespace samovar::kettle
