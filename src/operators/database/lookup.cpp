#include "operators/database/lookup.hpp"

#include <algorithm>

#include "data/column_builder.hpp"

namespace samovar {
namespace {

class LookUp final : public ChunkStage {
 public:
  LookUp(const DatabaseStep& step, TableLookup lookup) : ChunkStage(step), lookup_(std::move(lookup)) {
    step_.link.database().declare({db::Use::Kind::Read, lookup_.table.table});
    lookup_.search.most = lookup_.fails_on_several ? 2 : 1;
  }

  std::string describe() const override { return "look up in the table " + lookup_.table.table; }

  void run(Ports& ports) override {
    const std::shared_ptr<db::Session> session = step_.link.reading_session();
    // Nothing is kept of a table that may change meanwhile.
    const bool keeps = step_.link.database().writers_of(lookup_.table.table) == 0 && !step_.input.endless;
    for_each_chunk(ports, lookup_.table.table, [&](Chunk chunk) {
      db::Refusals refusals{step_.tolerates_errors};
      CachedFinder::Found found;
      Selection dropped;
      in_turn(*session, [&](const db::Session::Turn& turn) {
        if (!finder_) open(*turn, ports.run().memory);
        finder_->may_load_all = keeps;
        if (!keeps && !has_all_) finder_->forget();
        found = finder_->find(*turn, chunk.values, has_all_, refusals);
        judge(found.counts, refusals, dropped);
        throw_unless_tolerated(ports, chunk, refusals);
      });
      ports.counters().input += std::exchange(finder_->rows_read, 0);
      ColumnBuilder<bool> flags(chunk.values.rows);
      for (size_t row = 0; row < chunk.values.rows; ++row) flags.set(row, found.counts[row] > 0);
      found.rows.columns.push_back(flags.finish());
      emit(ports, std::move(chunk), refusals.errors, found.rows.columns, dropped);
    });
    finder_.reset();
  }

 private:
  void open(db::Connection& connection, MemoryBudget& memory) {
    target_.emplace(connection, lookup_.table, step_.values.schema());
    const db::Conditions& conditions = lookup_.search.conditions;
    if (lookup_.loads_all && std::ranges::count(conditions, db::Test::Like, &db::Condition::test) == 0) {
      Search search = lookup_.search;
      std::vector<Bound> bounds = lookup_.bounds;
      search.conditions.clear();
      for (const db::Condition& condition : conditions) {
        if (condition.test == db::Test::Between) {
          bounds.push_back({{condition.column, db::Test::GreaterOrEqual, condition.value}});
          bounds.push_back({{condition.column, db::Test::LessOrEqual, condition.upper_value}});
        } else if (condition.has_value() && !condition.is_equality()) {
          bounds.push_back({condition});
        } else {
          search.conditions.push_back(condition);
        }
      }
      has_all_ = finder_.emplace(*target_, std::move(search), std::move(bounds), memory).load_all(connection);
    }
    if (!has_all_) finder_.emplace(*target_, lookup_.search, lookup_.bounds, memory);
  }

  void judge(const std::vector<uint8_t>& counts, db::Refusals& refusals, Selection& dropped) const {
    std::vector<bool> is_refused(counts.size());
    for (const RowError& error : refusals.errors.all()) is_refused[error.row] = true;
    for (RowIndex row = 0; row < counts.size() && !refusals.end_work(); ++row) {
      if (counts[row] > 1 && lookup_.fails_on_several && !has_all_) {
        refusals.errors.add(row, fmt::format("several rows of the table {} match", target_->table.name));
      }
      if (counts[row] > 0 || is_refused[row]) continue;
      if (lookup_.miss == TableLookup::Miss::Drop) dropped.push_back(row);
      if (lookup_.miss == TableLookup::Miss::Fail)
        refusals.errors.all().push_back({row, "No lookup found", "", lookup_.miss_code});
    }
  }

  TableLookup lookup_;
  std::optional<db::Target> target_;
  std::optional<CachedFinder> finder_;
  bool has_all_ = false;
};

}  // namespace

db::Table describe_table(const Link& link, const db::TableName& name) { return open_table(*link.binding_turn(), name); }

Stream look_up_in_table(Builder& builder, const DatabaseStep& step, const db::Table& table, TableLookup lookup) {
  std::vector<Field> added;
  for (const std::string& name : lookup.search.columns)
    added.push_back(table.columns[table.require(name, step.link.settings())].field);
  added.push_back({"found", Type::Boolean});
  return ChunkStage::add(builder, std::make_unique<LookUp>(step, std::move(lookup)), added);
}

}  // namespace samovar
