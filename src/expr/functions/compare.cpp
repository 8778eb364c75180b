#include "expr/functions/compare.hpp"

#include <cmath>
#include <stdexcept>

#include "data/column_builder.hpp"
#include "data/key_order.hpp"
#include "data/key_table.hpp"
#include "data/small_decimal.hpp"
#include "expr/functions/pairwise.hpp"
#include "expr/functions/utf16.hpp"
#include "expr/keys.hpp"

namespace samovar::fn {
namespace {

// The positions of Relation's bits.
constexpr int less = 0, equal = 1, unordered = 3;

enum class Nulls { GiveNull, Lowest, ReadAsEmpty };

template <class T>
int order_of(const T& a, const T& b) {
  return equal + static_cast<int>(a > b) - static_cast<int>(a < b);
}

int order_of_decimals(const Text& a, const Text& b) {
  const std::optional<SmallDecimal> x = SmallDecimal::of(a), y = SmallDecimal::of(b);
  if (x && y && x->scale == y->scale) return order_of(x->unscaled, y->unscaled);
  if (a.empty() || b.empty()) return equal;  // A null, which the caller decides.
  return order_of(Decimal::load(a.view()), Decimal::load(b.view()));
}

[[gnu::always_inline]] inline bool has_same_words(const Text& a, const Text& b) {
  return ((a.head() ^ b.head()) | (a.tail() ^ b.tail())) == 0;
}

// Short values take no branch, as whether they are equal cannot be predicted.
[[gnu::always_inline]] inline bool are_equal(const Text& a, const Text& b) {
  if (!b.is_inline()) [[unlikely]] {
    return a == b;
  }
  return has_same_words(a, b);
}

std::string name_of(Relation relation) {
  constexpr std::array names{"", "less", "equal", "less_or_equal", "greater", "not_equal", "greater_or_equal"};
  return names[static_cast<int>(relation) & 7];
}

struct ByEquality {
  int operator()(const Text& a, const Text& b) const { return are_equal(a, b) ? equal : less; }
};

// Bit n of `relation` says whether it holds when the order is n.
template <class T, class Order>
void judge_all(BulkBuilder<bool>& out, size_t rows, ColumnView<T> a, ColumnView<T> b, int relation, Order order) {
  const auto holds = [relation](int outcome) { return (relation >> outcome & 1) != 0; };
  if constexpr (std::is_arithmetic_v<T>) {
    return set_pairwise(out, rows, a, b, [=](T x, T y) SAMOVAR_INLINE { return holds(order(x, y)); });
  } else if constexpr (std::is_same_v<Order, ByEquality>) {
    if (b.value_mask == 0 && b[0].is_inline()) {
      return set_pairwise(out, rows, a, b, [=](const Text& x, const Text& y) SAMOVAR_INLINE {
        return holds(has_same_words(x, y) ? equal : less);
      });
    }
  }
  for (size_t row = 0; row < rows; ++row) out.set(row, holds(order(a[row], b[row])));
}

template <class T, class Order>
Expr comparison(Relation relation, Nulls nulls, const Expr& left, const Expr& right, Order order) {
  const auto holds = [relation](int outcome) { return (static_cast<int>(relation) >> outcome & 1) != 0; };
  return call(name_of(relation), Type::Boolean, Purity::Total, {left, right},
              [=](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
                const ColumnView<T> a = arguments[0].view<T>(), b = arguments[1].view<T>();
                BulkBuilder<bool> out(rows);
                judge_all(out, rows, a, b, static_cast<int>(relation), order);
                const bool has_nulls = arguments[0].may_have_nulls() || arguments[1].may_have_nulls();
                for (size_t row = 0; has_nulls && nulls != Nulls::ReadAsEmpty && row < rows; ++row) {
                  if (!a.is_null(row) && !b.is_null(row)) continue;
                  if (nulls == Nulls::GiveNull) {
                    out.set_null(row);
                  } else {
                    out.set(row, holds(order_of(b.is_null(row), a.is_null(row))));
                  }
                }
                return out.finish();
              });
}

Expr compare_values(Relation relation, Nulls nulls, const Expr& left, const Expr& right) {
  if (left->type != right->type) throw std::logic_error("the sides of a comparison differ in type");
  const auto plainly = [](const auto& a, const auto& b) { return order_of(a, b); };
  const auto as_text = [&](auto order) { return comparison<Text>(relation, nulls, left, right, order); };
  switch (left->type) {
    case Type::Boolean:
      return comparison<bool>(relation, nulls, left, right, plainly);
    case Type::Integer:
    case Type::Date:
      return comparison<int64_t>(relation, nulls, left, right, plainly);
    case Type::Timestamp:
      return comparison<Timestamp>(relation, nulls, left, right, plainly);
    case Type::Number:
      if (nulls == Nulls::GiveNull) {
        return comparison<double>(relation, nulls, left, right, [](double a, double b) {
          return std::isunordered(a, b) ? unordered : order_of(a, b);
        });
      }
      return comparison<double>(relation, nulls, left, right,
                                [](double a, double b) { return order_of(ordered_bits(a), ordered_bits(b)); });
    case Type::Decimal:
      return as_text([](const Text& a, const Text& b) { return order_of_decimals(a, b); });
    default:
      break;
  }
  if (relation == Relation::Equal || relation == Relation::NotEqual) {
    return as_text(ByEquality());
  }
  if (left->type == Type::String) {
    return as_text([](const Text& a, const Text& b) { return order_of(compare_utf16(a.view(), b.view()), 0); });
  }
  return as_text([](const Text& a, const Text& b) { return order_of(compare_keys(a, b), 0); });
}

// Sets the place of the first key that equals each value, or else the number of keys.
void find_among_few(ColumnView<Text> values, size_t rows, std::span<const Text> keys, int64_t* out) {
  std::fill_n(out, rows, keys.size());
  for (auto place = std::ssize(keys); place-- > 0;) {
    const Text key = keys[place];
    if (key.is_inline() && values.value_mask != 0) {
      vectorised([=, texts = values.values] {
        for (size_t row = 0; row < rows; ++row) out[row] = has_same_words(texts[row], key) ? place : out[row];
      });
    } else {
      for (size_t row = 0; row < rows; ++row) out[row] = values[row] == key ? place : out[row];
    }
  }
}

}  // namespace

Expr compare(Relation relation, const Expr& left, const Expr& right) {
  return compare_values(relation, Nulls::GiveNull, left, right);
}

Expr compare_as_sorted(Relation relation, const Expr& left, const Expr& right, Ordering ordering,
                       const ValueSettings& settings) {
  ordering.descending = false;
  const bool is_text = left->type == Type::String;
  if ((is_text && ordering != Ordering{}) || left->type == Type::Binary) {
    return compare(relation, encode_key({{left, ordering}}, settings), encode_key({{right, ordering}}, settings));
  }
  return compare_values(relation, is_text && settings.empty_is_null ? Nulls::ReadAsEmpty : Nulls::Lowest, left, right);
}

Expr position_in(const Expr& text, const std::vector<std::string>& keys) {
  const size_t count = keys.size();
  TextBuilder builder(count);
  for (size_t i = 0; i < count; ++i) builder.set(i, keys[i]);
  const Batch listed{count, {builder.finish()}};
  if (constexpr size_t few = 8; count <= few) {
    return call("position_in", Type::Integer, Purity::Total, {text},
                [=](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
                  BulkBuilder<int64_t> out(rows);
                  find_among_few(arguments[0].view<Text>(), rows, {listed.columns[0].view<Text>().values, count},
                                 out.values());
                  return out.finish();
                });
  }
  const auto key_of_text = [](const Expr& value) { return encode_key({{value, {}}}, {}); };
  RowErrors none;
  const auto table = std::make_shared<KeyTable>();
  const Selection numbers =
      table->insert(Evaluation(listed, none)(key_of_text(column_at(Schema({Field{}}), 0))), count);
  Selection first_places(table->size());
  for (RowIndex place = count; place-- > 0;) first_places[numbers[place]] = place;
  return call("position_in", Type::Integer, Purity::Total, {key_of_text(text)},
              [=](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
                const Selection found = table->find(arguments[0], rows);
                ColumnBuilder<int64_t> out(rows);
                for (size_t row = 0; row < rows; ++row)
                  out.set(row, found[row] == no_row ? count : first_places[found[row]]);
                return out.finish();
              });
}

Expr value_at(const Expr& position, Column table) {
  const Type type = table.type();
  return call("value_at", type, Purity::Total, {position},
              [table = std::move(table)](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
                const ColumnView<int64_t> places = arguments[0].view<int64_t>();
                Selection selection(rows);
                for (size_t row = 0; row < rows; ++row) selection[row] = places.is_null(row) ? no_row : places[row];
                return gather(table, selection);
              });
}

}  // namespace samovar::fn
