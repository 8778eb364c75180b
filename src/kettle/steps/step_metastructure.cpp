#include "data/column_builder.hpp"
#include "kettle/field_options.hpp"
#include "kettle/keys.hpp"
#include "kettle/new_field.hpp"
#include "operators/generate.hpp"
#include "operators/group.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  bool adds_count = false;
  std::string count_field;

  static void describe(OptionSet<Options>& set) {
    set.add("outputRowcount", &Options::adds_count).doc("Adds a field with the number of input rows.");
    set.add("rowcountField", &Options::count_field).doc("Its name.");
  }
};

// The first step upstream that has the field as it is here.
const std::string& origin_of(const Field& field, const Plan& plan, size_t node) {
  const auto has_it = [&](PortId input) {
    return std::ranges::any_of(plan.port(input).schema, [&](const Field& other) {
      return other.name == field.name && other.type == field.type && other.format == field.format;
    });
  };
  while (true) {
    const std::vector<PortId>& inputs = plan.nodes[node].inputs;
    const auto found = std::ranges::find_if(inputs, has_it);
    if (found == inputs.end()) return plan.nodes[node].step->place.step;
    node = found->node;
  }
}

Stream description_of(const Stream& input, StepContext& step) {
  const size_t rows = input.schema.size();
  ColumnBuilder<int64_t> positions(rows), lengths(rows), precisions(rows);
  TextBuilder names(rows), types(rows), origins(rows);
  for (size_t row = 0; row < rows; ++row) {
    const Field& field = input.schema[row];
    positions.set(row, static_cast<int64_t>(row) + 1);
    names.set(row, field.name);
    types.set(row, std::ranges::find(type_names(), field.type, &Choices<Type>::value_type::second)->first);
    lengths.set(row, field.format.length);
    precisions.set(row, precision_of(field));
    origins.set(row, origin_of(field, step.whole_plan(), input.id.node));
  }
  const auto integer = [&](const char* name) { return new_field(name, Type::Integer, step.settings()); };
  return fixed_rows(step,
                    Schema({integer("Position"),
                            {"Fieldname"},
                            {"Comments"},
                            {"Type"},
                            integer("Length"),
                            integer("Precision"),
                            {"Origin"}}),
                    {rows,
                     {positions.finish(), names.finish(), Column(Type::String), types.finish(), lengths.finish(),
                      precisions.finish(), origins.finish()}});
}

void bind(const Options& options, StepContext& step) {
  const Field count = new_field(options.count_field, Type::Integer, step.settings());
  const Stream counted =
      group_adjacent(step, step.input(), {{}, {{count, Aggregation::Count, null_of(Type::Integer), true}}});
  const Stream rows = cross_join(step, description_of(step.input(), step), counted);
  Fields fields = step.fields(rows);
  if (!options.adds_count) fields.keep_first(fields.size() - 1);
  step.emit(project(step, rows, fields));
}

const Step registration =
    define_step("StepMetastructure", bind).doc("Emits a row about each field of its input, if that has any rows.");

}  // namespace
}  // namespace samovar::kettle
