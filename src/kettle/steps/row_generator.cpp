#include "kettle/literal_field.hpp"
#include "kettle/step.hpp"
#include "operators/generate.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  std::vector<ConstantField> fields;
  int64_t limit = 0, interval = 0;
  bool is_endless = false;
  std::string time_field, previous_time_field;

  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::fields).tag("fields/field").doc("The fields, each with its value.");
    set.add("limit", &Options::limit).variables().required().doc("How many rows each copy of the step emits.");
    set.add("never_ending", &Options::is_endless).doc("Emits rows until the run is stopped.");
    set.add("interval_in_ms", &Options::interval).variables().doc("Pause between endless rows, in milliseconds.");
    set.add("row_time_field", &Options::time_field).doc("Field for the time of each endless row.");
    set.add("last_time_field", &Options::previous_time_field).doc("Field for the time of the row before.");
  }
};

void bind(const Options& options, StepContext& step) {
  Schema schema;
  std::vector<Column> row;
  const auto time_column = [&](const std::string& name) -> std::optional<ColumnIndex> {
    if (!options.is_endless || name.empty()) return std::nullopt;
    row.emplace_back(Type::Date);
    return schema.append({name, Type::Date});
  };
  const Ticks ticks{std::chrono::milliseconds(options.interval), time_column(options.time_field),
                    time_column(options.previous_time_field)};
  for (const ConstantField& option : options.fields) {
    if (option.name.empty()) continue;
    const Field& field = schema[schema.append(option.field())];
    row.push_back(option.is_empty_string ? empty_string_value(field.type)
                                         : literal_value(field, option.value, step.settings()));
  }
  if (options.is_endless) return step.emit(endless_row(step, std::move(schema), std::move(row), ticks));
  if (options.limit < 0) throw invalid("its limit, {}, is negative", options.limit);
  const std::optional<Stream> after = step.input().has_no_rows ? std::nullopt : std::optional(step.input());
  step.emit(repeated_row(step, std::move(schema), std::move(row), options.limit, after));
}

const Step registration = define_step("RowGenerator", bind)
                              .doc("Emits one row many times. With a hop into it, it waits for that hop's first row.");

}  // namespace
}  // namespace samovar::kettle
