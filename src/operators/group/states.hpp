#pragma once

#include "base/large_vector.hpp"
#include "data/column_builder.hpp"
#include "operators/group/accumulator.hpp"

namespace samovar::grouping {

// An accumulator with one State for each group.
template <class State>
class WithStates : public Accumulator {
 public:
  explicit WithStates(const Aggregate& aggregate) : aggregate_(aggregate) {}

  // Growing holds two copies for a moment.
  size_t bytes() const override { return (states_.size() * sizeof(State) * 5 / 4) + more_bytes_; }

 protected:
  // Calls `update(state, row)` for each row, or for each that is not null.
  template <class Update>
  void each_row(const Input& input, size_t group_count, bool with_nulls, const Update& update) {
    constexpr size_t ahead = 24;
    states_.resize(group_count);
    State* const states = states_.data();
    const ColumnView<char> values = input.values.view<char>();
    const std::span<const RowIndex> groups = input.groups;
    for (size_t row = 0; row < groups.size(); ++row) {
      __builtin_prefetch(&states[groups[std::min(row + ahead, groups.size() - 1)]]);
      if (with_nulls || !values.is_null(row)) update(states[groups[row]], row);
    }
  }

  // `value(state)` gives a std::optional.
  template <class T, class Value>
  Column each_group(size_t first, size_t count, const Value& value) const {
    ColumnBuilder<T> out(count, aggregate_.field.type);
    for (size_t i = 0; i < count; ++i) {
      if (const auto result = value(states_[first + i])) {
        out.set(i, *result);
      } else {
        out.set_null(i);
      }
    }
    return out.finish();
  }

  const Aggregate& aggregate_;
  LargeVector<State> states_;
  size_t more_bytes_ = 0;
};

}  // namespace samovar::grouping
