#include <cmath>

#include "data/java_double.hpp"
#include "data/masks/field_masks.hpp"
#include "expr/lift.hpp"
#include "kettle/new_field.hpp"
#include "kettle/step.hpp"
#include "operators/group.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

struct Statistics {
  InputField field;
  bool count = true, mean = true, deviation = true, minimum = true, maximum = true, median = true, interpolates = true;
  std::string percentile;

  static void describe(OptionSet<Statistics>& set) {
    set.add("source_field_name", &Statistics::field).required().doc("A numeric field. Its nulls are skipped.");
    set.add("N", &Statistics::count).doc("Gives the number of values.");
    set.add("mean", &Statistics::mean).doc("Gives their mean.");
    set.add("stdDev", &Statistics::deviation).doc("Gives the standard deviation of a sample.");
    set.add("min", &Statistics::minimum).doc("Gives the least value.");
    set.add("max", &Statistics::maximum).doc("Gives the greatest value.");
    set.add("median", &Statistics::median).doc("Gives the median.");
    set.add("percentile", &Statistics::percentile).doc("Gives this percentile, from 0 to 1. Negative gives none.");
    set.add("interpolate", &Statistics::interpolates).doc("The median and percentile are interpolated.");
  }
};

struct Options {
  std::vector<Statistics> lines;

  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::lines).tag("univariate_stats").required().doc("What to compute for each field.");
  }
};

// The first is the count, which is always computed.
std::vector<Aggregate> aggregates_for(const Statistics& line, const Fields& input, const ValueSettings& settings) {
  const Operand source = require(input, line.field);
  if (!is_numeric(source.field.type))
    throw invalid("the field {} is not numeric", shown(line.field.text)).at(line.field.place);
  const Expr value = input.as(Type::Number, source);
  std::vector<Aggregate> all{{{line.field.text + "(N)", Type::Integer}, Aggregation::Count, value}};
  const auto add = [&](bool is_wanted, std::string_view name, Aggregation function, double percent = 0) {
    const Field field = new_field(fmt::format("{}({})", line.field.text, name), Type::Number, settings);
    if (is_wanted) all.push_back({.field = field, .function = function, .subject = value, .percent = percent});
  };
  add(line.mean, "mean", Aggregation::Average);
  add(line.deviation, "stdDev", Aggregation::SampleDeviation);
  add(line.minimum, "min", Aggregation::Minimum);
  add(line.maximum, "max", Aggregation::Maximum);
  const Aggregation rank = line.interpolates ? Aggregation::Percentile : Aggregation::AveragedRank;
  add(line.median, "median", rank, 50);
  const double percent = 100 * parse_java_double(line.percentile).value_or(-1);
  std::string name;
  number_writing_mask(Type::Number, {"#,##0.##"}, settings).write(percent, name);
  add(percent >= 0, name + "th percentile", rank, percent);
  return all;
}

// Kettle's marks for too few values.
Expr marked(Aggregation function, const Expr& value, const Expr& count) {
  const auto mark = [function](std::optional<double> result, int64_t values) -> std::optional<double> {
    if (values == 1 && function == Aggregation::SampleDeviation) return HUGE_VAL;
    if (values > 0) return result;
    const bool is_moment = function == Aggregation::Average || function == Aggregation::SampleDeviation;
    return is_moment ? std::optional(std::nan("")) : std::nullopt;
  };
  return lift("mark_undefined", Purity::Total, mark, value, count);
}

void bind(const Options& options, StepContext& step) {
  const Fields input = step.fields();
  Grouping grouping{.always_one_row = true};
  for (const Statistics& line : options.lines) {
    for (Aggregate& aggregate : aggregates_for(line, input, step.settings()))
      grouping.aggregates.push_back(std::move(aggregate));
  }
  const Stream row = group_adjacent(step, step.input(), grouping);
  const Fields results = step.fields(row);
  Fields fields = results;
  fields.keep_first(0);
  auto line = options.lines.begin();
  for (ColumnIndex i = 0, count = 0; i < results.size(); ++i) {
    const Aggregate& aggregate = grouping.aggregates[i];
    if (aggregate.function != Aggregation::Count) {
      fields.append(aggregate.field, marked(aggregate.function, results[i].value, results[count].value));
      continue;
    }
    count = i;
    if ((line++)->count)
      fields.append(new_field(aggregate.field.name, Type::Number, step.settings()),
                    results.as(Type::Number, results[i]));
  }
  step.emit(project(step, row, fields));
}

const Step registration = define_step("UnivariateStats", bind).doc("Emits one row of statistics on numeric fields.");

}  // namespace
}  // namespace samovar::kettle
