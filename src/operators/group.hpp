#pragma once

#include "engine/plan.hpp"
#include "expr/keys.hpp"

namespace samovar {

enum class Aggregation {
  Count,
  CountDistinct,
  Sum,  // Of integers, numbers or decimals, in the same type. So is the average, which cuts an integer's fraction.
  Average,
  Minimum,
  Maximum,
  First,
  Last,
  Concatenation,  // Of strings.
  Fold,
  Percentile,  // Of numbers, as are the next four. Interpolates at p(n + 1).
  NearestRank,
  AveragedRank,  // As NearestRank, but the mean of two values where the rank falls between them.
  Deviation,
  SampleDeviation,
  RunningCount,  // These three are null unless all rows are passed on.
  RunningSum,
  RunningAverage,  // A number for integers.
};

// Gives a constant from all of a group's values that are not null, of which there is at least one.
using Fold = std::function<Column(const Column& values, size_t count)>;

// One field of a group's row. The fields of the key are aggregates too: First or Last, with nulls.
struct Aggregate {
  Field field;
  Aggregation function;
  Expr subject;
  bool with_nulls = false;  // For the counts, Minimum, First and Last. Otherwise nulls are skipped.
  Ordering ordering;        // For Minimum and Maximum.
  std::string separator;
  double percent = 50;
  Fold fold;
};

struct Grouping {
  Key key;
  std::vector<Aggregate> aggregates;
  bool always_one_row = false;  // Also when there are no rows.
};

// One row for each run of rows with equal keys.
Stream group_adjacent(Builder& builder, const Stream& input, const Grouping& grouping);
// Every row, followed by the aggregates of its run.
Stream append_group_results(Builder& builder, const Stream& input, const Grouping& grouping);
// One row for each distinct key. The groups come in the order of their first rows or, with an aggregate that must keep
// all of a group's values, in the order of their keys.
Stream group_all(Builder& builder, const Stream& input, const Grouping& grouping);

// If `op` is from group_adjacent() and is given rows sorted by `key`: an operator that gives the same from the rows
// before that sort. Else null.
std::unique_ptr<Operator> group_without_sort(const Operator& op, const Key& key, const RunContext& run);

}  // namespace samovar
