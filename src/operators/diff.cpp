#include "operators/diff.hpp"

#include <algorithm>

#include "data/column_builder.hpp"
#include "operators/join/merge_cursor.hpp"
#include "operators/sort.hpp"

namespace samovar {
namespace {

using joining::KeyedBatch;
using joining::MergeCursor;

// Without a branch on whether they are short.
bool differ(const Text& a, const Text& b) {
  using Bytes = int8_t __attribute__((vector_size(16)));
  constexpr Bytes places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  if (a.size() > 2 * sizeof(Bytes) || a.size() != b.size()) return !(a == b);
  const auto size = static_cast<int8_t>(a.size());
  const Bytes front = (load<Bytes>(a.data()) ^ load<Bytes>(b.data())) & (places < size);
  const Bytes back = (load<Bytes>(a.data() + 16) ^ load<Bytes>(b.data() + 16)) & (places + 16 < size);
  return std::bit_cast<UInt128>(front | back) != 0;
}

class Diff final : public joining::MergeStage {
 public:
  Diff(const Side& older, const Side& newer, const Comparison& comparison, const ValueSettings& settings)
      : MergeStage(older, newer, settings), shows_old_(comparison.shows_old_if_identical) {
    const Schema& schema = older.stream.schema;
    for (const auto& [column, ordering] : comparison.values) {
      const Type type = schema[column].type;
      const bool is_plain_text =
          type == Type::String && settings.empty_is_null && !ordering.ignore_case && !ordering.collation_strength;
      const bool is_plain = is_plain_text || type == Type::Integer || type == Type::Date || type == Type::Boolean;
      const Expr value = column_at(schema, column);
      values_.push_back(is_plain ? value : encode_key({{value, ordering}}, settings));
    }
    TextBuilder flags(4);
    size_t next = 0;
    for (const std::string& flag : {comparison.identical, comparison.changed, comparison.added, comparison.removed}) {
      flags.set(next++, flag);
    }
    flags_ = flags.finish();
  }

  std::string describe() const override { return "compare rows by " + samovar::describe(sides_[0].key); }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    wanted_.assign(wanted[0].begin(), wanted[0].end() - 1);
    for (ColumnSet& side : needed) mark_columns(values_, side = wanted_);
    mark_keys(needed);
  }

  void run(Ports& ports) override {
    MergeCursor older(ports, 0, sides_[0].stream.schema), newer(ports, 1, sides_[1].stream.schema);
    while (older.has_row() || newer.has_row()) {
      const auto [old_end, new_end] = ends_of_piece(older, newer);
      ports.emit_later([this, old_rows = older.take_until(old_end), new_rows = newer.take_until(new_end)](
                           Output& output) { output.ports[0] = flagged(paired(old_rows, new_rows)); });
      older.refill();
      newer.refill();
    }
  }

 private:
  enum Flag : RowIndex { Identical, Changed, Added, Removed };

  struct Pairs {
    Batch older, newer;
    Selection old_rows, new_rows;
  };

  // How far the two batches can be paired without seeing the next ones. One of them is used up.
  static std::pair<RowIndex, RowIndex> ends_of_piece(const MergeCursor& older, const MergeCursor& newer) {
    if (!older.has_row() || !newer.has_row()) return {older.batch.rows, newer.batch.rows};
    const Text& bound = compare_keys(older.last_key(), newer.last_key()) < 0 ? older.last_key() : newer.last_key();
    const auto [old_first, old_end] = older.rows_with(bound);
    const auto [new_first, new_end] = newer.rows_with(bound);
    // A row with that key waits if its partner may be in the other side's next batch.
    return {new_end == newer.batch.rows ? std::min(old_end, old_first + new_end - new_first) : old_end,
            old_end == older.batch.rows ? std::min(new_end, new_first + old_end - old_first) : new_end};
  }

  static Pairs paired(const KeyedBatch& older, const KeyedBatch& newer) {
    const RowIndex old_count = older.rows, new_count = newer.rows;
    Pairs pairs{older, newer, Selection(old_count + new_count, no_row), Selection(old_count + new_count, no_row)};
    const ColumnView<Text> old_keys = older.keys.view<Text>(), new_keys = newer.keys.view<Text>();
    RowIndex old_row = 0, new_row = 0, count = 0;
    for (; old_row < old_count && new_row < new_count; ++count) {
      const int order = compare_keys(old_keys[old_row], new_keys[new_row]);
      if (order <= 0) pairs.old_rows[count] = old_row++;
      if (order >= 0) pairs.new_rows[count] = new_row++;
    }
    while (old_row < old_count) pairs.old_rows[count++] = old_row++;
    while (new_row < new_count) pairs.new_rows[count++] = new_row++;
    pairs.old_rows.resize(count);
    pairs.new_rows.resize(count);
    return pairs;
  }

  // An empty text equals a null here.
  template <class T>
  static void flag_changes(const ColumnView<T> older, const ColumnView<T> newer, const Pairs& pairs, Selection& flags) {
    const RowIndex *old_rows = pairs.old_rows.data(), *new_rows = pairs.new_rows.data();
    for (const std::span all = flags; RowIndex & flag : all) {
      const RowIndex old_row = *old_rows++, new_row = *new_rows++;
      if (flag >= Added) continue;
      if constexpr (std::is_same_v<T, Text>) {
        flag |= differ(older[old_row], newer[new_row]);
      } else {
        flag |= !(older[old_row] == newer[new_row]) || older.is_null(old_row) != newer.is_null(new_row);
      }
    }
  }

  Batch flagged(Pairs pairs) const {
    Selection flags(pairs.old_rows.size());
    for (size_t i = 0; i < flags.size(); ++i) {
      flags[i] = pairs.old_rows[i] == no_row ? Added : pairs.new_rows[i] == no_row ? Removed : Identical;
    }
    RowErrors none;
    const std::vector<Column> older = Evaluation(pairs.older, none)(values_),
                              newer = Evaluation(pairs.newer, none)(values_);
    for (size_t i = 0; i < values_.size(); ++i) {
      with_storage_type(older[i].type(),
                        [&]<class T> { flag_changes(older[i].view<T>(), newer[i].view<T>(), pairs, flags); });
    }
    for (size_t i = 0; shows_old_ && i < flags.size(); ++i) {
      if (flags[i] == Identical) pairs.new_rows[i] = no_row;
    }
    const auto either = [&](const Column& old_values, const Column& new_values) {
      return gather_either(new_values, pairs.new_rows, old_values, pairs.old_rows);
    };
    Batch result{flags.size(), {}, either(pairs.older.origins, pairs.newer.origins)};
    for (ColumnIndex i = 0; i < wanted_.size(); ++i) {
      const Column& old_values = pairs.older.columns[i];
      result.columns.push_back(wanted_[i] ? either(old_values, pairs.newer.columns[i]) : Column(old_values.type()));
    }
    result.columns.push_back(gather(flags_, flags));
    return result;
  }

  const bool shows_old_;
  std::vector<Expr> values_;
  Column flags_;
  ColumnSet wanted_;
};

}  // namespace

Stream diff(Builder& builder, const Side& older, const Side& newer, const Comparison& comparison) {
  Schema schema = older.stream.schema;
  schema.append(comparison.flag);
  const std::vector<Stream> inputs = joining::sorted_inputs(builder, older, newer);
  Stream output =
      builder.add(std::make_unique<Diff>(older, newer, comparison, builder.settings()), inputs, std::move(schema));
  output.order = order_of(older.key);
  return output;
}

}  // namespace samovar
