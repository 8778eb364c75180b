#include "expr/functions/logic.hpp"
#include "kettle/aggregates.hpp"

namespace samovar::kettle {
namespace {

void bind(const GroupOptions& options, StepContext& step) {
  const Fields fields = step.fields();
  Grouping grouping = bind_grouping(options, fields, step);
  const bool sums_numbers =
      step.variables().is_on("KETTLE_COMPATIBILITY_MEMORY_GROUP_BY_SUM_AVERAGE_RETURN_NUMBER_TYPE");
  for (Aggregate& aggregate : grouping.aggregates) {
    const Aggregation function = aggregate.function;
    if (sums_numbers && (function == Aggregation::Sum || function == Aggregation::Average)) {
      aggregate.subject = fields.as(Type::Number, {aggregate.field, aggregate.subject});
      aggregate.field.type = Type::Number;
    }
    // Unlike Group by, this step passes over empty text here.
    const bool skips_empty =
        !aggregate.with_nulls && (function == Aggregation::Minimum || function == Aggregation::Last);
    if (skips_empty && aggregate.field.type == Type::String && step.settings().empty_is_null) {
      aggregate.subject = null_if_empty(aggregate.subject);
    }
  }
  for (size_t i = 0; i < options.key.size(); ++i) {
    grouping.aggregates.insert(grouping.aggregates.begin() + i,
                               picked(require(fields, options.key[i]), Aggregation::First));
  }
  step.emit(
      nulls_as_zeros(step, group_all(step, step.input(), grouping), options.key.size(), grouping.aggregates.size()));
}

const Step registration =
    define_step("MemoryGroupBy", bind)
        .doc(
            "Aggregates the rows with equal keys, wherever they are. Groups come in the order of their first rows; "
            "with a concatenation, a percentile or a count of distinct values, in the order of their keys.");

}  // namespace
}  // namespace samovar::kettle
