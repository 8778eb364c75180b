#include "kettle/aggregates.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "kettle/keys.hpp"
#include "kettle/new_field.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

using enum AggregateType;

bool is_count(AggregateType type) { return type == CountValues || type == CountRows || type == CountDistinct; }

double percent_of(const AggregateOption& option, const ValueSettings& settings) {
  const Format plain{.decimal = ".", .group = ",", .trim = Trim::Both};
  const double percent =
      evaluate_constant(convert(constant_text_of(option.value), Type::Number, plain, settings)).view<double>()[0];
  if (!(percent > 0 && percent <= 100))
    throw invalid("the percentile {} is not above 0 and at most 100", shown(option.value));
  return percent;
}

Aggregate bind_aggregate(const AggregateOption& option, const Fields& fields, StepContext& step) {
  const bool has_subject = option.type != CountRows || fields.schema().find(option.subject.text);
  const Operand subject = has_subject ? require(fields, option.subject) : Operand{{}, null_of(Type::Integer)};
  const Expr present = subject.field.type == Type::String && step.settings().empty_is_null
                           ? null_if_empty(subject.value)
                           : subject.value;
  const auto number = [&] { return fields.as(Type::Number, subject); };
  const auto summand = [&] { return is_numeric(subject.field.type) ? subject.value : number(); };
  const auto made = [&](Aggregation function, const Expr& value, bool with_nulls = false) {
    Field field{option.name, is_count(option.type) ? Type::Integer : value->type};
    if (is_count(option.type)) field = count_field(option.name, step.settings());
    if (has_subject) field.format.mask = subject.field.format.mask;
    return Aggregate{field, function, value, with_nulls, subject.field.ordering};
  };
  Aggregate aggregate;
  switch (option.type) {
    case Sum:
      return made(Aggregation::Sum, summand());
    case Average:
      return made(Aggregation::Average, summand());
    case RunningSum:
      return made(Aggregation::RunningSum, summand());
    case RunningAverage:
      aggregate = made(Aggregation::RunningAverage, summand());
      if (aggregate.field.type == Type::Integer) aggregate.field.type = Type::Number;
      return aggregate;
    case Median:
      return made(Aggregation::Percentile, number());
    case Percentile:
    case NearestRank:
      aggregate = made(option.type == Percentile ? Aggregation::Percentile : Aggregation::NearestRank, number());
      aggregate.percent = percent_of(option, step.settings());
      return aggregate;
    case Deviation:
      return made(Aggregation::Deviation, number());
    case SampleDeviation:
      return made(Aggregation::SampleDeviation, number());
    case Minimum: {
      // Kettle skips only the nulls that it has converted.
      const bool is_lazy = fields.schema()[require(fields.schema(), option.subject)].unconverted.has_value();
      return made(Aggregation::Minimum, subject.value,
                  is_lazy || step.variables().is_on("KETTLE_AGGREGATION_MIN_NULL_IS_VALUED"));
    }
    case Maximum:
      return made(Aggregation::Maximum, subject.value);
    case CountValues:
      return made(Aggregation::Count, present);
    case CountRows:
      return made(Aggregation::Count, null_of(Type::Integer), true);
    case CountDistinct:
      aggregate = made(Aggregation::CountDistinct, present);
      aggregate.ordering = {};
      return aggregate;
    case ConcatComma:
    case Concat:
      aggregate = made(Aggregation::Concatenation, fields.as(Type::String, subject));
      aggregate.separator = option.type == Concat ? option.value : ", ";
      return aggregate;
    case First:
    case FirstOrNull:
      return made(Aggregation::First, subject.value, option.type == FirstOrNull);
    case Last:
    case LastOrNull:
      return made(Aggregation::Last, subject.value, option.type == LastOrNull);
    default:
      throw invalid("the field {} has no type of aggregate", shown(option.name));
  }
}

}  // namespace

const Choices<AggregateType>& aggregate_names() {
  static const Choices<AggregateType> names = {
      {"-", None},
      {"SUM", Sum},
      {"AVERAGE", Average},
      {"MEDIAN", Median},
      {"PERCENTILE", Percentile},
      {"PERCENTILE_NEAREST_RANK", NearestRank},
      {"MIN", Minimum},
      {"MAX", Maximum},
      {"COUNT_ALL", CountValues},
      {"COUNT_ANY", CountRows},
      {"COUNT_DISTINCT", CountDistinct},
      {"CONCAT_COMMA", ConcatComma},
      {"CONCAT_STRING", Concat},
      {"FIRST", First},
      {"LAST", Last},
      {"FIRST_INCL_NULL", FirstOrNull},
      {"LAST_INCL_NULL", LastOrNull},
      {"CUM_SUM", RunningSum},
      {"CUM_AVG", RunningAverage},
      {"STD_DEV", Deviation},
      {"STD_DEV_SAMPLE", SampleDeviation},
  };
  return names;
}

void AggregateOption::describe(OptionSet<AggregateOption>& set) {
  set.add("name", &AggregateOption::name).tag("aggregate").required().doc("New field.");
  set.add("subject", &AggregateOption::subject).doc("Field to aggregate.");
  set.add("type", &AggregateOption::type, aggregate_names())
      .doc("COUNT_ALL counts values and COUNT_ANY rows. An Integer's average is an Integer.");
  set.add("value", &AggregateOption::value).tag("valuefield").variables().doc("The separator, or the percentile.");
}

void GroupOptions::describe(OptionSet<GroupOptions>& set) {
  set.add("key", &GroupOptions::key).tag("group/field/name").doc("Fields that make a group.");
  set.add("aggregates", &GroupOptions::aggregates).tag("fields/field").doc("What to compute for each group.");
  set.add("always_one_row", &GroupOptions::always_one_row)
      .tag("give_back_row")
      .doc("Y gives a row when there is no input. Unset is Y if something is counted.");
}

Grouping bind_grouping(const GroupOptions& options, const Fields& fields, StepContext& step) {
  Grouping grouping{require_key(fields, options.key)};
  for (const AggregateOption& option : options.aggregates) {
    grouping.aggregates.push_back(at_place(option.subject.place, [&] { return bind_aggregate(option, fields, step); }));
  }
  grouping.always_one_row = options.always_one_row.empty()
                                ? std::ranges::any_of(options.aggregates, is_count, &AggregateOption::type)
                                : is_yes(options.always_one_row);
  return grouping;
}

Expr null_if_empty(const Expr& text) { return fn::null_if(fn::is_null(text, true), text); }

Aggregate picked(const Operand& operand, Aggregation end) { return {operand.field, end, operand.value, true}; }

Stream nulls_as_zeros(StepContext& step, const Stream& groups, ColumnIndex first, ColumnIndex end) {
  if (!step.variables().is_on("KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO")) return groups;
  Fields fields = step.fields(groups);
  for (ColumnIndex i = first; i < end; ++i) {
    const auto [field, value] = fields[i];
    if (field.type == Type::String) fields.replace(i, field, fn::if_null(value, constant_text_of("")));
    if (!is_numeric(field.type)) continue;
    fields.replace(i, field, fn::if_null(value, convert(fn::integer(0), field.type, {}, step.settings())));
  }
  return project(step, groups, fields);
}

}  // namespace samovar::kettle
