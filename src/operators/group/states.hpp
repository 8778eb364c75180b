#pragma once

#include "data/column_builder.hpp"
#include "operators/group/accumulator.hpp"

namespace samovar::grouping {

// An accumulator with one State for each group.
template <class State>
class WithStates : public Accumulator {
 public:
  explicit WithStates(const Aggregate& aggregate) : aggregate_(aggregate) {}
  WithStates(const WithStates&) = delete;
  WithStates& operator=(const WithStates&) = delete;
  ~WithStates() override {
    for (size_t group = 0; !std::is_trivially_destructible_v<State> && group < count_; ++group) state(group).~State();
  }

  void place_in(StateTable& table) final {
    table_ = &table;
    offset_ = table.add_state(sizeof(State), alignof(State));
  }
  size_t bytes() const override { return more_bytes_; }

 protected:
  State& state(size_t group) const { return *reinterpret_cast<State*>(table_->of(group) + offset_); }
  void start_groups(size_t group_count) {
    for (size_t group = count_; group < group_count; ++group) new (&state(group)) State{};
    count_ = group_count;
  }

  // Calls `update(state, row)` for each row, or for each that is not null.
  template <class Update>
  void each_row(const Input& input, size_t group_count, bool with_nulls, Update update) {
    start_groups(group_count);
    const ColumnView<char> values = input.values.view<char>();
    const std::span<char* const> states = input.states;
    const size_t offset = offset_;
    for (size_t row = 0; row < states.size(); ++row) {
      if (with_nulls || !values.is_null(row)) update(*reinterpret_cast<State*>(states[row] + offset), row);
    }
  }

  // `value(state)` gives a std::optional.
  template <class T, class Value>
  Column each_group(size_t first, size_t count, const Value& value) const {
    ColumnBuilder<T> out(count, aggregate_.field.type);
    for (size_t i = 0; i < count; ++i) {
      if (const auto result = value(state(first + i))) {
        out.set(i, *result);
      } else {
        out.set_null(i);
      }
    }
    return out.finish();
  }

  const Aggregate& aggregate_;
  size_t more_bytes_ = 0;  // What the states own elsewhere.

 private:
  const StateTable* table_ = nullptr;
  size_t offset_ = 0, count_ = 0;
};

}  // namespace samovar::grouping
