#include "operators/group/group_stage.hpp"

#include "base/strings.hpp"

namespace samovar::grouping {

Accumulators::Accumulators(const std::vector<Aggregate>& aggregates, bool gets_one_batch)
    : declared_(aggregates.size()) {
  for (const Aggregate& aggregate : aggregates)
    all_.push_back(gets_one_batch ? make_for_one_batch(aggregate) : make_accumulator(aggregate));
}

void Accumulators::also_pick(const Aggregate& aggregate) { all_.push_back(make_picker(aggregate)); }

Input Accumulators::input(size_t index, const Batch& batch, std::span<const RowIndex> groups) const {
  if (index >= declared_) return {batch.columns.back(), batch.columns.back(), groups};
  return {batch.columns[1 + (2 * index)], batch.columns[2 + (2 * index)], groups};
}

void Accumulators::add(const Batch& batch, std::span<const RowIndex> groups, size_t group_count) {
  for (size_t i = 0; i < all_.size(); ++i) all_[i]->add(input(i, batch, groups), group_count);
}

Batch Accumulators::results(size_t first_group, size_t count) const {
  Batch batch{count};
  for (const auto& accumulator : all_) batch.columns.push_back(accumulator->result(first_group, count));
  return batch;
}

std::vector<Column> Accumulators::for_rows(const Batch& batch, std::span<const RowIndex> groups, const Batch& results) {
  std::vector<Column> columns;
  for (size_t i = 0; i < all_.size(); ++i) {
    const std::optional<Column> running = all_[i]->running(input(i, batch, groups));
    columns.push_back(running ? *running : gather(results.columns[i], groups));
  }
  return columns;
}

size_t Accumulators::bytes() const {
  size_t sum = 0;
  for (const auto& accumulator : all_) sum += accumulator->bytes();
  return sum;
}

GroupStage::GroupStage(Grouping grouping, const ValueSettings& settings)
    : grouping_(std::move(grouping)), arguments_{encode_key(grouping_.key, settings)} {
  for (const Aggregate& aggregate : grouping_.aggregates) {
    const Expr key = key_for(aggregate, settings);
    arguments_.push_back(aggregate.subject);
    arguments_.push_back(key ? key : null_of(Type::Binary));
  }
}

void GroupStage::prune(std::span<const ColumnSet> /*wanted*/, std::span<ColumnSet> needed) {
  mark_columns(arguments_, needed[0]);
}

void GroupStage::prepare(size_t /*input*/, Parcel& parcel, RowErrors& errors) const {
  parcel.columns = Evaluation(parcel, errors)(arguments_);
}

std::string GroupStage::described(std::string_view verb) const {
  std::vector<std::string> names;
  for (const Aggregate& aggregate : grouping_.aggregates) names.push_back(aggregate.field.name);
  return fmt::format("{} by {} into {}", verb, samovar::describe(grouping_.key), join(names, ", "));
}

void GroupStage::emit_if_always_one_row(Ports& ports) const {
  if (!grouping_.always_one_row) return;
  Batch nothing;
  for (const Expr& argument : arguments_) nothing.columns.emplace_back(argument->type);
  Accumulators group(grouping_.aggregates);
  group.add(nothing, {}, 1);
  ports.emit(group.results(0, 1));
}

Stream add_group_stage(Builder& builder, std::unique_ptr<GroupStage> stage, const Stream& input,
                       const Grouping& grouping, Schema before) {
  for (const Aggregate& aggregate : grouping.aggregates) before.append(aggregate.field);
  Stream output = builder.add(std::move(stage), {input}, std::move(before));
  output.has_no_rows &= !grouping.always_one_row;
  return output;
}

}  // namespace samovar::grouping
