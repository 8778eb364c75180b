#include "kettle/aggregates.hpp"
#include "kettle/new_field.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  GroupOptions group;
  bool all_rows = false, numbers_rows = false;
  std::string number_field;

  static void describe(OptionSet<Options>& set) {
    set.add("group", &Options::group).tag(".").doc("The groups and their aggregates.");
    set.add("all_rows", &Options::all_rows).doc("Pass on every row, with its group's aggregates.");
    set.add("numbers_rows", &Options::numbers_rows)
        .tag("add_linenr")
        .doc("With all rows: number them within each group.");
    set.add("number_field", &Options::number_field).tag("linenr_fieldname").doc("New field for that number.");
  }
};

// Without all rows, Kettle sends other formats than the step's description promises: a picked value keeps its whole
// field, and a computed one only the length.
Field field_as_sent(const Aggregate& aggregate, const AggregateOption& option, const Fields& fields,
                    const ValueSettings& settings) {
  using enum Aggregation;
  Field field = new_field(aggregate.field.name, aggregate.field.type, settings);
  const Aggregation function = aggregate.function;
  if (function == Count || function == CountDistinct) return field;
  Field subject = require(fields, option.subject).field;
  subject.name = field.name;
  if (function == First || function == Last || function == Minimum || function == Maximum) return subject;
  field.format.length = subject.format.length;
  field.format.precision = subject.format.precision;
  return field;
}

void bind(const Options& options, StepContext& step) {
  const Fields fields = step.fields();
  Grouping grouping = bind_grouping(options.group, fields, step);
  const size_t count = grouping.aggregates.size();
  if (options.all_rows) {
    if (options.numbers_rows && !options.number_field.empty()) {
      const Field number = count_field(options.number_field, step.settings());
      grouping.aggregates.push_back({number, Aggregation::RunningCount, null_of(Type::Integer), true});
    }
    return step.emit(
        nulls_as_zeros(step, append_group_results(step, step.input(), grouping), fields.size(), fields.size() + count));
  }
  for (size_t i = 0; i < count; ++i) {
    grouping.aggregates[i].field =
        field_as_sent(grouping.aggregates[i], options.group.aggregates[i], fields, step.settings());
  }
  const std::vector<InputField>& key = options.group.key;
  for (size_t i = 0; i < key.size(); ++i) {
    grouping.aggregates.insert(grouping.aggregates.begin() + i, picked(require(fields, key[i]), Aggregation::Last));
  }
  step.emit(nulls_as_zeros(step, group_adjacent(step, step.input(), grouping), key.size(), key.size() + count));
}

const Step registration =
    define_step("GroupBy", bind)
        .doc("Aggregates each run of rows with equal keys. It compares neighbours only, so sort first.");

}  // namespace
}  // namespace samovar::kettle
