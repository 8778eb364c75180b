#pragma once

#include "operators/group.hpp"
#include "operators/group/state_table.hpp"

namespace samovar::grouping {

// Rows for one aggregate. Groups are numbered from 0, in the order of their first rows.
struct Input {
  const Column& values;
  const Column& keys;  // The values as keys, if key_for gives an expression.
  std::span<const RowIndex> groups;
  std::span<char* const> states;  // Where each row's group is in the StateTable.
};

// One aggregate's state for each of many groups. Used by one thread, apart from result().
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  // Called first. The table outlives the accumulator, and has grown to `group_count` when add() is called.
  virtual void place_in(StateTable& /*table*/) {}
  virtual void add(const Input& input, size_t group_count) = 0;
  virtual Column result(size_t first_group, size_t count) const = 0;
  // For a running aggregate: each row's value. All rows of a group come again, in order.
  virtual std::optional<Column> running(const Input& /*input*/) { return std::nullopt; }
  virtual size_t bytes() const = 0;
};

// `aggregate` must outlive the result.
std::unique_ptr<Accumulator> make_accumulator(const Aggregate& aggregate);
std::unique_ptr<Accumulator> make_picker(const Aggregate& aggregate);
std::unique_ptr<Accumulator> make_first_row(Type type);
// Quicker, if add() is called only once.
std::unique_ptr<Accumulator> make_for_one_batch(const Aggregate& aggregate);
std::unique_ptr<Accumulator> make_collector(const Aggregate& aggregate);
// Null for an aggregate that compares no keys.
Expr key_for(const Aggregate& aggregate, const ValueSettings& settings);
// Whether a group's state grows with its rows.
bool collects(const Aggregate& aggregate);

}  // namespace samovar::grouping
