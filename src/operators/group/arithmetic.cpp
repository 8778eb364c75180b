#include <cmath>

#include "base/error.hpp"
#include "data/digits.hpp"
#include "data/small_decimal.hpp"
#include "operators/group/states.hpp"

// The aggregates that count and add. Numbers are added in the order of their rows, so sums match to the last bit.
namespace samovar::grouping {
namespace {

class Count final : public WithStates<int64_t> {
 public:
  using WithStates::WithStates;

  void add(const Input& input, size_t group_count) override {
    each_row(input, group_count, aggregate_.with_nulls, [](int64_t& count, size_t) { ++count; });
  }
  Column result(size_t first, size_t count) const override {
    return each_group<int64_t>(first, count, [](int64_t rows) { return std::optional(rows); });
  }
};

[[noreturn]] void refuse_overflow(const Aggregate& aggregate, int64_t sum, int64_t value) {
  throw invalid("field {}: {} + {} is too large for an Integer. Change the field to BigNumber first",
                shown(aggregate.field.name), sum, value);
}

template <class T>
struct Total {
  T sum = -T{};  // Unlike 0.0, -0.0 leaves every number as it is.
  int64_t count = 0;

  void add(const T& value, const Aggregate& aggregate) {
    if constexpr (std::is_same_v<T, int64_t>) {
      if (const int64_t before = sum; __builtin_add_overflow(before, value, &sum)) [[unlikely]] {
        refuse_overflow(aggregate, before, value);
      }
    } else if constexpr (std::is_same_v<T, double>) {
      sum += value;
    } else {
      sum = count == 0 ? value : sum + value;
    }
    ++count;
  }

  std::optional<T> value(bool as_average) const {
    if (count == 0) return std::nullopt;
    return as_average ? sum / static_cast<T>(count) : sum;
  }
};

// The order of adding does not matter here, so the usual values are added apart from the others, as integers.
struct DecimalTotal {
  Int128 unscaled = 0;
  int32_t scale = 0;
  int64_t small_count = 0;
  std::unique_ptr<Total<Decimal>> others;

  void add(const Text& stored, const Aggregate& aggregate) {
    constexpr uint32_t most_places = 4;  // 2^50 such values cannot overflow.
    if (const std::optional<SmallDecimal> value = SmallDecimal::of(stored)) {
      if (small_count > 0 && value->scale > scale) set_aside(aggregate);
      if (small_count == 0) scale = value->scale;
      if (const auto places = static_cast<uint32_t>(scale - value->scale); places <= most_places) {
        unscaled += Int128{value->unscaled} * powers_of_ten[places];
        ++small_count;
        return;
      }
    }
    if (!others) others = std::make_unique<Total<Decimal>>();
    others->add(Decimal::load(stored.view()), aggregate);
  }

  Total<Decimal> all(const Aggregate& aggregate) const {
    Total<Decimal> total = others ? *others : Total<Decimal>();
    if (small_count > 0) total.add(Decimal(unscaled, scale), aggregate);
    total.count += std::max<int64_t>(small_count - 1, 0);
    return total;
  }

  void set_aside(const Aggregate& aggregate) { *this = {.others = std::make_unique<Total<Decimal>>(all(aggregate))}; }
};

class DecimalSum final : public WithStates<DecimalTotal> {
 public:
  using WithStates::WithStates;

  void add(const Input& input, size_t group_count) override {
    const ColumnView<Text> values = input.values.view<Text>();
    each_row(input, group_count, false, [values, this](DecimalTotal& total, size_t row) {
      const bool had_others = total.others != nullptr;
      total.add(values[row], aggregate_);
      if (total.others && !had_others) more_bytes_ += sizeof(Total<Decimal>) + 16;
    });
  }
  Column result(size_t first, size_t count) const override {
    const bool as_average = aggregate_.function == Aggregation::Average;
    return each_group<Decimal>(first, count,
                               [&](const DecimalTotal& total) { return total.all(aggregate_).value(as_average); });
  }
};

template <class T>
class Sum final : public WithStates<Total<T>> {
 public:
  using WithStates<Total<T>>::WithStates;

  void add(const Input& input, size_t group_count) override {
    const ColumnView<T> values = input.values.view<T>();
    this->each_row(input, group_count, false,
                   [values, this](Total<T>& total, size_t row) { total.add(values[row], this->aggregate_); });
  }
  Column result(size_t first, size_t count) const override {
    const bool as_average = this->aggregate_.function == Aggregation::Average;
    return this->template each_group<T>(first, count, [&](const Total<T>& total) { return total.value(as_average); });
  }
};

template <class T, class Result = T>
class Running final : public Accumulator {
 public:
  explicit Running(const Aggregate& aggregate) : aggregate_(aggregate) {}

  void add(const Input& /*input*/, size_t /*group_count*/) override {}
  Column result(size_t /*first*/, size_t /*count*/) const override { return Column(aggregate_.field.type); }
  size_t bytes() const override { return 0; }

  std::optional<Column> running(const Input& input) override {
    const bool counts = aggregate_.function == Aggregation::RunningCount;
    const ColumnView<T> values = input.values.view<T>();
    ColumnBuilder<Result> out(input.groups.size());
    for (size_t row = 0; row < input.groups.size(); ++row) {
      if (std::exchange(group_, input.groups[row]) != group_) total_ = {};
      if (aggregate_.with_nulls || !values.is_null(row)) total_.add(counts ? T(1) : values[row], aggregate_);
      const Total<Result> total{static_cast<Result>(total_.sum), total_.count};
      if (const auto value = total.value(aggregate_.function == Aggregation::RunningAverage)) {
        out.set(row, *value);
      } else {
        out.set_null(row);
      }
    }
    return out.finish();
  }

 private:
  const Aggregate& aggregate_;
  RowIndex group_ = 0;
  Total<T> total_;
};

// By Welford's method.
struct Spread {
  double count = 0, mean = 0, squares = 0;
};

class Deviation final : public WithStates<Spread> {
 public:
  using WithStates::WithStates;

  void add(const Input& input, size_t group_count) override {
    const ColumnView<double> values = input.values.view<double>();
    each_row(input, group_count, false, [&](Spread& spread, size_t row) {
      const double distance = values[row] - spread.mean;
      spread.mean += distance / ++spread.count;
      spread.squares += distance * (values[row] - spread.mean);
    });
  }
  Column result(size_t first, size_t count) const override {
    const double lost = aggregate_.function == Aggregation::SampleDeviation ? 1 : 0;
    return each_group<double>(first, count, [&](const Spread& spread) {
      return spread.count == 0 ? std::nullopt : std::optional(std::sqrt(spread.squares / (spread.count - lost)));
    });
  }
};

template <template <class> class Kind>
std::unique_ptr<Accumulator> for_numeric_type(const Aggregate& aggregate) {
  const Type type = aggregate.subject->type;
  if (type == Type::Integer) return std::make_unique<Kind<int64_t>>(aggregate);
  if (type == Type::Decimal) return std::make_unique<Kind<Decimal>>(aggregate);
  return std::make_unique<Kind<double>>(aggregate);
}

template <class T>
using SumInOwnType = std::conditional_t<std::is_same_v<T, Decimal>, DecimalSum, Sum<T>>;
template <class T>
using RunningInOwnType = Running<T>;

}  // namespace

std::unique_ptr<Accumulator> make_accumulator(const Aggregate& aggregate) {
  using enum Aggregation;
  switch (aggregate.function) {
    case Count:
      return std::make_unique<grouping::Count>(aggregate);
    case Sum:
    case Average:
      return for_numeric_type<SumInOwnType>(aggregate);
    case Deviation:
    case SampleDeviation:
      return std::make_unique<grouping::Deviation>(aggregate);
    case RunningCount:
      return std::make_unique<Running<int64_t>>(aggregate);
    case RunningAverage:
      if (aggregate.subject->type == Type::Integer) return std::make_unique<Running<int64_t, double>>(aggregate);
      [[fallthrough]];
    case RunningSum:
      return for_numeric_type<RunningInOwnType>(aggregate);
    default:
      return collects(aggregate) ? make_collector(aggregate) : make_picker(aggregate);
  }
}

}  // namespace samovar::grouping
