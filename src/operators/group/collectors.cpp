#include <algorithm>
#include <cmath>

#include "data/key_table.hpp"
#include "operators/group/states.hpp"

// The aggregates that keep all of a group's values.
namespace samovar::grouping {
namespace {

class Concatenation final : public WithStates<std::string> {
 public:
  using WithStates::WithStates;

  void add(const Input& input, size_t group_count) override {
    const ColumnView<Text> values = input.values.view<Text>();
    each_row(input, group_count, false, [&](std::string& text, size_t row) {
      if (!text.empty()) text += aggregate_.separator;
      text += values[row].view();
    });
  }
  Column result(size_t first, size_t count) const override {
    return each_group<Text>(first, count, [](std::string_view text) { return std::optional(text); });
  }
};

class Percentile final : public WithStates<std::vector<double>> {
 public:
  using WithStates::WithStates;

  void add(const Input& input, size_t group_count) override {
    const ColumnView<double> values = input.values.view<double>();
    each_row(input, group_count, false, [&](std::vector<double>& all, size_t row) { all.push_back(values[row]); });
  }
  Column result(size_t first, size_t count) const override {
    return each_group<double>(first, count, [&](std::vector<double> all) { return pick(all); });
  }

 private:
  std::optional<double> pick(std::vector<double>& all) const {
    const bool interpolates = aggregate_.function == Aggregation::Percentile;
    if (all.empty()) return interpolates ? std::optional(std::nan("")) : std::nullopt;
    const auto size = static_cast<double>(all.size());
    double rank = interpolates ? aggregate_.percent * (size + 1) / 100 : std::ceil(aggregate_.percent / 100 * size);
    if (aggregate_.function == Aggregation::AveragedRank && rank == aggregate_.percent / 100 * size) rank += 0.5;
    rank = std::clamp(rank, 1.0, size);
    const auto lower = all.begin() + (static_cast<ptrdiff_t>(rank) - 1);
    std::ranges::nth_element(all, lower, {}, ordered_bits);
    if (rank == std::floor(rank)) return *lower;
    const double upper = *std::ranges::min_element(lower + 1, all.end(), {}, ordered_bits);
    return *lower + ((rank - std::floor(rank)) * (upper - *lower));
  }
};

// The rows of a group are adjacent, as for every aggregate that collects.
class Folding final : public WithStates<std::vector<ColumnPart>> {
 public:
  using WithStates::WithStates;

  void add(const Input& input, size_t group_count) override {
    Selection rows;
    for (RowIndex row = 0; row < input.groups.size(); ++row) {
      if (!input.values.is_null(row)) rows.push_back(row);
    }
    const Column values = gather(input.values, rows);
    start_groups(group_count);
    for (size_t i = 0; i < rows.size(); ++i) {
      std::vector<ColumnPart>& parts = state(input.groups[rows[i]]);
      if (i == 0 || input.groups[rows[i]] != input.groups[rows[i - 1]]) parts.push_back({values.from_row(i), 0});
      ++parts.back().rows;
    }
  }
  Column result(size_t first, size_t count) const override {
    std::vector<ColumnPart> results(count, {Column(aggregate_.field.type), 1});
    for (size_t i = 0; i < count; ++i) {
      const std::vector<ColumnPart>& parts = state(first + i);
      size_t rows = 0;
      for (const ColumnPart& part : parts) rows += part.rows;
      if (rows > 0) results[i].column = aggregate_.fold(concatenate(aggregate_.subject->type, parts), rows);
    }
    return concatenate(aggregate_.field.type, results);
  }
};

class CountDistinct final : public WithStates<int64_t> {
 public:
  using WithStates::WithStates;

  void add(const Input& input, size_t group_count) override {
    const ColumnView<Text> keys = input.keys.view<Text>();
    const size_t rows = input.groups.size();
    TextBuilder pairs(rows, Type::Binary);
    for (size_t row = 0; row < rows; ++row) {
      const size_t size = sizeof(RowIndex) + keys[row].size();
      char* out = pairs.reserve(size);
      store(out, input.groups[row]);
      copy_padded(out + sizeof(RowIndex), keys[row].data(), keys[row].size());
      pairs.commit(row, size);
    }
    size_t next = seen_.size();
    const Selection numbers = seen_.insert(pairs.finish(), rows);
    each_row(input, group_count, true, [&](int64_t& count, size_t row) {
      if (numbers[row] != next) return;
      ++next;
      count += aggregate_.with_nulls || !input.values.is_null(row) ? 1 : 0;
    });
  }
  Column result(size_t first, size_t count) const override {
    return each_group<int64_t>(first, count, [](int64_t distinct) { return std::optional(distinct); });
  }

 private:
  KeyTable seen_;
};

}  // namespace

bool collects(const Aggregate& aggregate) {
  using enum Aggregation;
  const Aggregation function = aggregate.function;
  return function == CountDistinct || function == Concatenation || function == Percentile || function == NearestRank ||
         function == AveragedRank || function == Aggregation::Fold;
}

std::unique_ptr<Accumulator> make_collector(const Aggregate& aggregate) {
  if (aggregate.function == Aggregation::CountDistinct) return std::make_unique<CountDistinct>(aggregate);
  if (aggregate.function == Aggregation::Concatenation) return std::make_unique<Concatenation>(aggregate);
  if (aggregate.function == Aggregation::Fold) return std::make_unique<Folding>(aggregate);
  return std::make_unique<Percentile>(aggregate);
}

}  // namespace samovar::grouping
