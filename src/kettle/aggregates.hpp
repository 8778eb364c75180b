#pragma once

#include "kettle/step.hpp"
#include "operators/group.hpp"

// What Group by, Memory Group by and Row denormaliser have in common.
namespace samovar::kettle {

enum class AggregateType {
  None,
  Sum,
  Average,
  Median,
  Percentile,
  NearestRank,
  Minimum,
  Maximum,
  CountValues,
  CountRows,
  CountDistinct,
  ConcatComma,
  Concat,
  First,
  Last,
  FirstOrNull,
  LastOrNull,
  RunningSum,
  RunningAverage,
  Deviation,
  SampleDeviation,
};

const Choices<AggregateType>& aggregate_names();

struct AggregateOption {
  std::string name;
  InputField subject;
  AggregateType type = AggregateType::None;
  std::string value;

  static void describe(OptionSet<AggregateOption>& set);
};

struct GroupOptions {
  std::vector<InputField> key;
  std::vector<AggregateOption> aggregates;
  std::string always_one_row;

  static void describe(OptionSet<GroupOptions>& set);
};

// The key and the aggregates, without the key's fields. Each field has the format that the step gives it when it
// reads its own description (Memory Group by, and Group by with all rows).
Grouping bind_grouping(const GroupOptions& options, const Fields& fields, StepContext& step);
Expr null_if_empty(const Expr& text);
// A field of the group's first or last row.
Aggregate picked(const Operand& operand, Aggregation end);
// Applies KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO to the fields from `first` to `end`.
Stream nulls_as_zeros(StepContext& step, const Stream& groups, ColumnIndex first, ColumnIndex end);

}  // namespace samovar::kettle
