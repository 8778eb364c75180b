#include "kettle/step.hpp"

namespace samovar::kettle {
namespace {

struct Line {
  InputField field, source;

  static void describe(OptionSet<Line>& set) {
    set.add("name", &Line::field).variables().required().doc("The field to overwrite. It keeps its format.");
    set.add("replaceby", &Line::source).variables().required().doc("The field to copy, of the same type.");
  }
};

struct Options {
  std::vector<Line> lines;

  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::lines).tag("fields/field").doc("Each line sees what those before it did.");
  }
};

void bind(const Options& options, StepContext& step) {
  Fields fields = step.fields();
  const std::vector<ColumnIndex> positions = require_distinct(fields.schema(), options.lines);
  for (size_t i = 0; i < positions.size(); ++i) {
    const Field target = fields[positions[i]].field;
    const auto [source, value] = require(fields, options.lines[i].source);
    if (source.type != target.type) {
      throw invalid(R"(the field "{}" ({}) cannot take the value of "{}" ({}); give them one type first)", target.name,
                    type_name(target.type), source.name, type_name(source.type));
    }
    fields.replace(positions[i], target, value);
  }
  step.emit(fields);
}

const Step registration = define_step("SetValueField", bind)
                              .stateless()
                              .rejects_without_field("SetValueField001")
                              .doc("Overwrites fields with the values of others.");

}  // namespace
}  // namespace samovar::kettle
