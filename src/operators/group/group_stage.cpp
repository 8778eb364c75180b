#include "operators/group/group_stage.hpp"

#include "base/strings.hpp"

namespace samovar::grouping {

Accumulators::Accumulators(const std::vector<Aggregate>& aggregates, bool gets_one_batch) {
  for (const Aggregate& aggregate : aggregates) {
    const ColumnIndex values = 1 + (2 * all_.size());
    all_.push_back({gets_one_batch ? make_for_one_batch(aggregate) : make_accumulator(aggregate), values, values + 1});
    all_.back().accumulator->place_in(table_);
  }
}

void Accumulators::also_pick(ColumnIndex column, Type type) { all_.push_back({make_first_row(type), column, column}); }

void Accumulators::add(const Batch& batch, std::span<const RowIndex> groups, size_t group_count) {
  table_.grow(groups_ = group_count);
  const Buffer memory(groups.size() * sizeof(char*));
  const std::span states(memory.as<char*>(), groups.size());
  const size_t last_byte = std::max<size_t>(table_.stride(), 1) - 1;
  for (size_t row = 0; row < groups.size(); ++row) {
    char* const state = table_.of(groups[row]);
    states[row] = state;
    __builtin_prefetch(state);
    __builtin_prefetch(state + last_byte);
  }
  for (const auto& [accumulator, values, keys] : all_) {
    accumulator->add({batch.columns[values], batch.columns[keys], groups, states}, group_count);
  }
}

Batch Accumulators::results(size_t first_group, size_t count) const {
  Batch batch{count};
  for (const Member& member : all_) batch.columns.push_back(member.accumulator->result(first_group, count));
  return batch;
}

std::vector<Column> Accumulators::for_rows(const Batch& batch, std::span<const RowIndex> groups, const Batch& results) {
  std::vector<Column> columns;
  for (const auto& [accumulator, values, keys] : all_) {
    const std::optional<Column> running = accumulator->running({batch.columns[values], batch.columns[keys], groups});
    columns.push_back(running ? *running : gather(results.columns[columns.size()], groups));
  }
  return columns;
}

size_t Accumulators::bytes() const {
  size_t sum = groups_ * table_.stride();
  for (const Member& member : all_) sum += member.accumulator->bytes();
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
