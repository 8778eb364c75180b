#include "base/large_vector.hpp"
#include "operators/group/states.hpp"

// The aggregates that pick one of a group's values.
namespace samovar::grouping {
namespace {

bool is_extreme(const Aggregate& aggregate) {
  return aggregate.function == Aggregation::Minimum || aggregate.function == Aggregation::Maximum;
}

bool compares_directly(Type type) { return type == Type::Integer || type == Type::Date || type == Type::Number; }

// T is a storage type.
template <class T>
struct Picked {
  using Shown = std::conditional_t<std::is_same_v<T, Text>, std::string_view, T>;

  std::conditional_t<std::is_same_v<T, Text>, std::string, T> value{};
  bool is_set = false, is_null = true;

  // Returns the bytes that this added.
  size_t set(const ColumnView<T>& values, size_t row) {
    is_set = true;
    is_null = values.is_null(row);
    if constexpr (std::is_same_v<T, Text>) {
      if (value == values[row].view()) return 0;
      const size_t before = value.capacity();
      value = values[row].view();
      return value.capacity() == before ? 0 : value.capacity() - before + 32;
    } else {
      value = values[row];
      return 0;
    }
  }

  std::optional<Shown> get() const { return is_null ? std::nullopt : std::optional<Shown>(value); }
};

template <class T>
class Picker : public WithStates<Picked<T>> {
 public:
  using WithStates<Picked<T>>::WithStates;

  void add(const Input& input, size_t group_count) override {
    const ColumnView<T> values = input.values.view<T>();
    const bool is_last = this->aggregate_.function == Aggregation::Last;
    this->each_row(input, group_count, this->aggregate_.with_nulls, [&](Picked<T>& picked, size_t row) {
      if (is_last || !picked.is_set) this->more_bytes_ += picked.set(values, row);
    });
  }

  Column result(size_t first, size_t count) const override {
    return this->template each_group<T>(first, count, [](const Picked<T>& picked) { return picked.get(); });
  }
};

// The value in each group's first row, as for the fields of a key. No later row touches it.
template <class T>
class FirstRow final : public Accumulator {
  static constexpr bool is_text = std::is_same_v<T, Text>;

 public:
  explicit FirstRow(Type type) : type_(type) {}

  void add(const Input& input, size_t group_count) override {
    const size_t first = nulls_.size();
    Selection rows(group_count - first + 1, no_row);
    size_t found = 0;
    for (RowIndex row = 0; row < input.groups.size() && first + found < group_count; ++row) {
      rows[found] = row;
      found += input.groups[row] == first + found ? 1 : 0;
    }
    nulls_.resize(group_count, 1);
    values_.resize(group_count);
    const ColumnView<T> values = input.values.view<T>();
    for (size_t i = 0; i < found; ++i) {
      nulls_[first + i] = values.is_null(rows[i]);
      if constexpr (is_text) {
        const std::string_view text = values[rows[i]].view();
        text_.insert(text_.end(), text.begin(), text.end());
        values_[first + i] = text_.size();
      } else {
        values_[first + i] = values[rows[i]];
      }
    }
  }

  Column result(size_t first, size_t count) const override {
    ColumnBuilder<T> out(count, type_);
    for (size_t group = first; group < first + count; ++group) {
      if (nulls_[group] != 0) {
        out.set_null(group - first);
      } else if constexpr (is_text) {
        const size_t start = group == 0 ? 0 : values_[group - 1];
        out.set(group - first, std::string_view(text_.data() + start, values_[group] - start));
      } else {
        out.set(group - first, values_[group]);
      }
    }
    return out.finish();
  }

  // Growing holds two copies for a moment.
  size_t bytes() const override { return ((values_.size() * (sizeof(Kept) + 1)) + text_.size()) * 3 / 2; }

 private:
  // For text, where it ends.
  using Kept = std::conditional_t<is_text || std::is_same_v<T, bool>, size_t, T>;

  Type type_;
  LargeVector<Kept> values_;
  LargeVector<uint8_t> nulls_;
  LargeVector<char> text_;
};

// First or Last among the rows of one batch, so that no value need be copied.
class RowPicker final : public Accumulator {
 public:
  explicit RowPicker(const Aggregate& aggregate) : aggregate_(aggregate) {}

  void add(const Input& input, size_t group_count) override {
    values_ = input.values;
    rows_.assign(group_count, no_row);
    const size_t count = input.groups.size();
    for (size_t i = 0; i < count; ++i) {
      const size_t row = aggregate_.function == Aggregation::Last ? i : count - 1 - i;
      if (aggregate_.with_nulls || !values_.is_null(row)) rows_[input.groups[row]] = row;
    }
  }
  Column result(size_t first, size_t count) const override {
    return gather(values_, std::span(rows_).subspan(first, count));
  }
  size_t bytes() const override { return rows_.size() * sizeof(RowIndex); }

 private:
  const Aggregate& aggregate_;
  Column values_;
  Selection rows_;
};

// For integers, dates and numbers.
template <bool IsNumber, bool IsMaximum>
class DirectExtreme final : public Picker<int64_t> {
 public:
  using Picker::Picker;

  void add(const Input& input, size_t group_count) override {
    const ColumnView<int64_t> values = input.values.view<int64_t>();
    const auto rank = [](int64_t bits) { return IsNumber ? ordered_bits(std::bit_cast<double>(bits)) : bits; };
    each_row(input, group_count, aggregate_.with_nulls, [=](Picked<int64_t>& best, size_t row) {
      // Without a branch, which could not be predicted.
      const int64_t value = values[row], old = best.value;
      const bool wins = (IsMaximum ? rank(value) > rank(old) : rank(value) < rank(old)) | !best.is_set;
      best.value = old ^ ((old ^ value) & -static_cast<int64_t>(wins));
      best.is_null = (best.is_null & best.is_set) | values.is_null(row);
      best.is_set = true;
    });
  }
};

template <class T>
class KeyedExtreme final : public Picker<T> {
 public:
  using Picker<T>::Picker;

  void add(const Input& input, size_t group_count) override {
    const ColumnView<T> values = input.values.view<T>();
    const ColumnView<Text> keys = input.keys.view<Text>();
    const bool is_maximum = this->aggregate_.function == Aggregation::Maximum;
    this->more_bytes_ += (group_count - best_keys_.size()) * sizeof(Picked<Text>);
    best_keys_.resize(group_count);
    this->each_row(input, group_count, this->aggregate_.with_nulls, [&](Picked<T>& best, size_t row) {
      Picked<Text>& best_key = best_keys_[input.groups[row]];
      const int order = keys[row].view().compare(best_key.value);
      if (best.is_set && (is_maximum ? order <= 0 : order >= 0)) return;
      this->more_bytes_ += best.set(values, row) + best_key.set(keys, row);
    });
  }

 private:
  LargeVector<Picked<Text>> best_keys_;
};

template <bool IsNumber>
std::unique_ptr<Accumulator> make_direct_extreme(const Aggregate& aggregate) {
  if (aggregate.function == Aggregation::Maximum) return std::make_unique<DirectExtreme<IsNumber, true>>(aggregate);
  return std::make_unique<DirectExtreme<IsNumber, false>>(aggregate);
}

}  // namespace

Expr key_for(const Aggregate& aggregate, const ValueSettings& settings) {
  const bool compares = aggregate.function == Aggregation::CountDistinct ||
                        (is_extreme(aggregate) && !compares_directly(aggregate.subject->type));
  Ordering ascending = aggregate.ordering;
  ascending.descending = false;
  return compares ? encode_key({{aggregate.subject, ascending}}, settings) : nullptr;
}

std::unique_ptr<Accumulator> make_for_one_batch(const Aggregate& aggregate) {
  const bool picks_a_row = aggregate.function == Aggregation::First || aggregate.function == Aggregation::Last;
  return picks_a_row ? std::make_unique<RowPicker>(aggregate) : make_accumulator(aggregate);
}

std::unique_ptr<Accumulator> make_first_row(Type type) {
  return with_storage_type(
      type, [&]<class T>() -> std::unique_ptr<Accumulator> { return std::make_unique<FirstRow<T>>(type); });
}

std::unique_ptr<Accumulator> make_picker(const Aggregate& aggregate) {
  if (aggregate.function == Aggregation::First && aggregate.with_nulls) return make_first_row(aggregate.field.type);
  const Type type = aggregate.subject->type;
  if (is_extreme(aggregate) && compares_directly(type)) {
    return type == Type::Number ? make_direct_extreme<true>(aggregate) : make_direct_extreme<false>(aggregate);
  }
  return with_storage_type(type, [&]<class T>() -> std::unique_ptr<Accumulator> {
    if (is_extreme(aggregate)) return std::make_unique<KeyedExtreme<T>>(aggregate);
    return std::make_unique<Picker<T>>(aggregate);
  });
}

}  // namespace samovar::grouping
