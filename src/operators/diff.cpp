#include "operators/diff.hpp"

#include <algorithm>

#include "data/column_builder.hpp"
#include "operators/join/merge_cursor.hpp"
#include "operators/sort.hpp"

namespace samovar {
namespace {

using joining::MergeCursor;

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
      const RowIndex old_first = older.row, new_first = newer.row;
      Pairs pairs;
      for (Selection* rows : {&pairs.old_rows, &pairs.new_rows}) rows->reserve(older.batch.rows + newer.batch.rows);
      do {
        const int order = MergeCursor::order(older, newer);
        pairs.old_rows.push_back(order <= 0 ? older.row++ - old_first : no_row);
        pairs.new_rows.push_back(order >= 0 ? newer.row++ - new_first : no_row);
      } while (!older.needs_refill() && !newer.needs_refill());
      pairs.older = older.batch.slice(old_first, older.row - old_first);
      pairs.newer = newer.batch.slice(new_first, newer.row - new_first);
      ports.emit_later([this, pairs = std::move(pairs)](Output& output) mutable { output.ports[0] = flagged(pairs); });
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

  // An empty text equals a null here.
  template <class T>
  static void flag_changes(const ColumnView<T> older, const ColumnView<T> newer, const Pairs& pairs, Selection& flags) {
    for (size_t i = 0; i < flags.size(); ++i) {
      const RowIndex old_row = pairs.old_rows[i], new_row = pairs.new_rows[i];
      if (flags[i] != Identical) continue;
      const bool same_nulls = std::is_same_v<T, Text> || older.is_null(old_row) == newer.is_null(new_row);
      if (!(older[old_row] == newer[new_row]) || !same_nulls) flags[i] = Changed;
    }
  }

  Batch flagged(Pairs& pairs) const {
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
