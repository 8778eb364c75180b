#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "kettle/literal_field.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {
namespace {

struct Line {
  InputField field;
  std::string value;

  static void describe(OptionSet<Line>& set) {
    set.add("name", &Line::field).required().doc("The field.");
    set.add("value", &Line::value).doc("The value that becomes null, read by the field's mask.");
  }
};

struct Options {
  std::vector<Line> lines;

  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::lines).tag("fields/field").doc("A field may be listed with several values.");
  }
};

void bind(const Options& options, StepContext& step) {
  Fields fields = step.fields();
  for (const Line& line : options.lines) {
    const ColumnIndex position = require(fields.schema(), line.field);
    const auto [field, value] = fields[position];
    const Column unwanted = literal_value({field.name, field.type, {field.format.mask}}, line.value, step.settings());
    const Expr matches =
        fn::compare_as_sorted(fn::Relation::Equal, value, constant(unwanted), field.ordering, step.settings());
    fields.replace(position, field, fn::null_if(matches, value));
  }
  step.emit(fields);
}

const Step registration = define_step("NullIf", bind).stateless().doc("Turns given values into null.");

}  // namespace
}  // namespace samovar::kettle
