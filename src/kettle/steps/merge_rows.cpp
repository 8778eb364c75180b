#include "base/strings.hpp"
#include "kettle/keys.hpp"
#include "operators/diff.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  StepName reference, compare;
  std::vector<InputField> keys, values;
  std::string flag;

  static void describe(OptionSet<Options>& set) {
    set.add("reference", &Options::reference).required().doc("Step with the old rows.");
    set.add("compare", &Options::compare).required().doc("Step with the new rows.");
    set.add("keys", &Options::keys).tag("keys/key").doc("Fields that pair an old row with a new one.");
    set.add("values", &Options::values).tag("values/value").doc("Fields that decide whether a row changed.");
    set.add("flag", &Options::flag).tag("flag_field").required().doc("New field: identical, changed, new or deleted.");
  }
};

void require_same_layout(const Options& options, const Schema& older, const Schema& newer) {
  const auto field_at = [](const Schema& schema, size_t i) {
    return i < schema.size() ? fmt::format("{} ({})", shown(schema[i].name), type_name(schema[i].type)) : "nothing";
  };
  for (size_t i = 0; i < std::max(older.size(), newer.size()); ++i) {
    if (equals_ignoring_case(field_at(older, i), field_at(newer, i))) continue;
    throw invalid("its inputs must have the same fields, but field {} is {} from {} and {} from {}", i + 1,
                  field_at(older, i), shown(options.reference.text), field_at(newer, i), shown(options.compare.text));
  }
}

void bind(const Options& options, StepContext& step) {
  Side older{convert_all(step, step.input_from(options.reference))},
      newer{convert_all(step, step.input_from(options.compare))};
  const Schema& schema = older.stream.schema;
  require_same_layout(options, schema, newer.stream.schema);
  match_keys(step, older, options.keys, newer, options.keys);
  Comparison comparison{{}, {options.flag}, "identical", "changed", "new", "deleted"};
  comparison.shows_old_if_identical =
      step.variables().is_on("KETTLE_COMPATIBILITY_MERGE_ROWS_USE_REFERENCE_STREAM_WHEN_IDENTICAL");
  for (const ColumnIndex column : require(schema, options.values))
    comparison.values.push_back({column, schema[column].ordering});
  step.emit(diff(step, older, newer, comparison));
}

const Step registration =
    define_step("MergeRows", bind)
        .doc(
            "Flags how each row differs between an old and a new stream. An input that is not sorted is sorted first.");

}  // namespace
}  // namespace samovar::kettle
