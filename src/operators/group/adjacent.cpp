#include <algorithm>

#include "data/spool.hpp"
#include "operators/group/group_stage.hpp"
#include "operators/key_runs.hpp"
#include "operators/shape.hpp"
#include "operators/sort.hpp"

namespace samovar {
namespace {

using grouping::Accumulators;

// The pool aggregates the groups that lie inside a batch. The stage keeps the last one, which may go on in the next.
class GroupAdjacent final : public grouping::GroupStage, public Shaped {
 public:
  // With `passed`, the fields of the input, every row is passed on.
  GroupAdjacent(Stream input, const Grouping& grouping, const ValueSettings& settings, std::optional<Schema> passed)
      : GroupStage(grouping, settings),
        input_(std::move(input)),
        passed_(std::move(passed)),
        first_passed_(arguments_.size()) {}

  std::string describe() const override {
    return described(passed_ ? "aggregate beside adjacent rows" : "group adjacent rows");
  }

  Shape shape() const override {
    Shape runs = grouping_.always_one_row ? Shape() : within_runs(input_, grouping_.key);
    runs.computed = arguments_;
    return runs;
  }

  // Null unless there is one row for each group.
  const Grouping* grouping() const { return passed_ ? nullptr : &grouping_; }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    for (ColumnIndex i = 0; passed_ && i < passed_->size(); ++i) {
      arguments_.push_back(wanted[0][i] ? column_at(*passed_, i) : null_of((*passed_)[i].storage()));
    }
    GroupStage::prune(wanted, needed);
  }

  void prepare(size_t input, Parcel& parcel, RowErrors& errors) const override {
    GroupStage::prepare(input, parcel, errors);
    parcel.prepared = std::make_shared<Selection>(KeyRuns::starts_of(parcel.columns[0], parcel.rows));
  }

  void run(Ports& ports) override {
    KeyRuns runs;
    while (const auto parcel = ports.read()) {
      const auto& starts = parcel->prepared_as<Selection>();
      const bool continues = runs.continues_into(parcel->columns[0], parcel->rows);
      const RowIndex head = !continues ? 0 : starts.empty() ? parcel->rows : starts.front();
      if (head > 0) add_to_open(parcel->slice(0, head), ports);
      if (head == parcel->rows) continue;
      const RowIndex tail = starts.empty() ? 0 : starts.back();
      ports.emit_later([this, closed = close(ports), parcel = *parcel, head, tail](Output& output) {
        std::vector<Batch> parts;
        if (closed.rows > 0) parts.push_back(closed);
        if (head < tail) parts.push_back(whole_groups(parcel, head, tail));
        if (!parts.empty()) output.ports[0] = concatenate(parts);
      });
      add_to_open(parcel->slice(tail, parcel->rows - tail), ports);
    }
    if (!open_ && !passed_) emit_if_always_one_row(ports);
    ports.emit(close(ports));
  }

 private:
  Batch whole_groups(const Parcel& parcel, RowIndex first, RowIndex end) const {
    const Batch rows = parcel.slice(first, end - first);
    const Selection groups = number_runs(parcel.prepared_as<Selection>(), first, end);
    Accumulators accumulators(grouping_.aggregates, true);
    accumulators.add(rows, groups, groups.back() + 1);
    const Batch results = accumulators.results(0, groups.back() + 1);
    return passed_ ? beside(rows, accumulators.for_rows(rows, groups, results)) : results;
  }

  Batch beside(const Batch& rows, const std::vector<Column>& aggregates) const {
    Batch result{rows.rows, {rows.columns.begin() + first_passed_, rows.columns.end()}, rows.origins};
    result.columns.insert(result.columns.end(), aggregates.begin(), aggregates.end());
    return result;
  }

  void add_to_open(const Batch& rows, Ports& ports) {
    if (!open_) open_.emplace(grouping_.aggregates);
    open_->add(rows, Selection(rows.rows), 1);
    if (!passed_) return;
    if (!open_rows_) {
      std::vector<Type> types;
      for (const Expr& argument : arguments_) types.push_back(argument->type);
      open_rows_.emplace(RowLayout(std::move(types)), ports.run().memory, ports.run().spill_folder);
    }
    open_rows_->append(rows);
  }

  // Emits the open group's rows but for the last batch, which it returns.
  Batch close(Ports& ports) {
    if (!open_) return {};
    const Batch results = open_->results(0, 1);
    Batch last = passed_ ? Batch() : results;
    for (size_t i = 0; passed_ && i < open_rows_->size(); ++i) {
      const Batch rows = open_rows_->take(i);
      ports.emit(std::exchange(last, beside(rows, open_->for_rows(rows, Selection(rows.rows), results))));
    }
    open_.reset();
    open_rows_.reset();
    return last;
  }

  const Stream input_;
  const std::optional<Schema> passed_;
  const size_t first_passed_;
  std::optional<Accumulators> open_;
  std::optional<Spool> open_rows_;
};

// The key's fields stay in the order that they had.
std::vector<SortedColumn> order_after(const Stream& input, const Grouping& grouping) {
  std::vector<SortedColumn> order;
  for (const SortedColumn& sorted : input.order) {
    const auto shows_it = [&](const Aggregate& aggregate) {
      const bool picks = aggregate.function == Aggregation::First || aggregate.function == Aggregation::Last;
      return picks && aggregate.with_nulls && aggregate.subject->kind == ExprNode::Kind::Column &&
             aggregate.subject->column == sorted.column;
    };
    const auto found = std::ranges::find_if(grouping.aggregates, shows_it);
    if (found == grouping.aggregates.end() || std::ranges::count(order_of(grouping.key), sorted) == 0) break;
    order.push_back({static_cast<ColumnIndex>(found - grouping.aggregates.begin()), sorted.ordering});
  }
  return order;
}

// Whether rows that are equal by one key are equal by the other.
bool implies(const Key& key, const Key& other) {
  const auto ascending = [](const Key& parts) {
    std::vector<SortedColumn> columns = order_of(parts);
    for (SortedColumn& column : columns) column.ordering.descending = false;
    return columns;
  };
  const std::vector<SortedColumn> known = ascending(key), asked = ascending(other);
  return asked.size() == other.size() &&
         std::ranges::all_of(asked, [&](const SortedColumn& column) { return std::ranges::count(known, column) > 0; });
}

}  // namespace

// The sort is stable, so each group gets its rows in the same order.
std::unique_ptr<Operator> group_without_sort(const Operator& op, const Key& key, const RunContext& run) {
  const auto* adjacent = dynamic_cast<const GroupAdjacent*>(&op);
  const Grouping* groups = adjacent == nullptr ? nullptr : adjacent->grouping();
  if (groups == nullptr || !implies(key, groups->key) || !implies(groups->key, key) ||
      std::ranges::any_of(groups->aggregates, grouping::collects)) {
    return nullptr;
  }
  return grouping::make_hashed({key, groups->aggregates, groups->always_one_row}, run, true);
}

Stream group_adjacent(Builder& builder, const Stream& input, const Grouping& grouping) {
  Stream output = grouping::add_group_stage(
      builder, std::make_unique<GroupAdjacent>(input, grouping, builder.settings(), std::nullopt), input, grouping);
  output.order = order_after(input, grouping);
  return output;
}

Stream append_group_results(Builder& builder, const Stream& input, const Grouping& grouping) {
  Stream output = grouping::add_group_stage(
      builder, std::make_unique<GroupAdjacent>(input, grouping, builder.settings(), input.schema), input, grouping,
      input.schema);
  output.order = input.order;
  return output;
}

}  // namespace samovar
