#include "operators/database/write_stage.hpp"

#include <algorithm>

#include "connect/database/queries.hpp"
#include "connect/database/refill.hpp"

namespace samovar {

db::TableDesign design_for(const WritingStep& step, const std::vector<db::Assignment>& assignments,
                           const db::Conditions& keys) {
  db::TableDesign design{step.table};
  for (const auto& [column, value] : assignments) design.add(column, step.values.fields[value]);
  for (const db::Condition& key : keys) {
    if (!key.has_value()) continue;
    design.add(key.column, step.values.fields[key.value]);
    design.lookup_columns.push_back(key.column);
  }
  return design;
}

void declare_design(const Builder& builder, const WritingStep& step, db::TableDesign design) {
  if (design.name.table.empty() || design.columns.empty()) return;
  step.link.databases.needs.push_back({builder.record().place.step, step.link.settings(), std::move(design)});
}

WriteStage::WriteStage(const WritingStep& step, db::Use::Kind kind)
    : ChunkStage(step), table_(step.table), commit_rows_(step.commit_rows) {
  step_.link.database().declare({kind, table_.table, step.wants_prompt_commits});
}

const db::Target& WriteStage::target(db::Connection& connection) {
  if (!target_) target_.emplace(connection, table_, step_.values.schema());
  return *target_;
}

void WriteStage::run(Ports& ports) {
  start(ports);
  while (const std::optional<Batch> gathered = read_waiting(ports)) {
    wait_for_queries(ports, table_.table);
    write(ports, *gathered);
  }
  finish(ports);
}

bool WriteStage::secure_rows() {
  // A refill counts only once it is complete.
  if (commit_rows_ == UINT64_MAX) return false;
  const db::Session::Turn turn = step_.link.turn(*session_);
  if (turn.is_held()) return false;
  at_place(place_, [&] { turn.commit(); });
  open_rows_ = 0;
  return true;
}

void WriteStage::start(Ports& ports) {
  counters_ = &ports.counters();
  session_ = step_.link.database().shared_session();
  // A wrong password is an error even if no row comes.
  step_.link.turn(*session_);
}

void WriteStage::empty_if_due(const db::Session::Turn& turn) {
  db::Database& database = step_.link.database();
  const size_t refillers = database.claim_emptying(table_.table);
  if (refillers == 0) return;
  const db::Target& table = target(*turn);
  turn->begin();
  if (!empty_undoably(*turn, table, database.is_transactional())) {
    // TRUNCATE commits, which must not be the lot of other steps' rows.
    if (database.users_of(table_.table) > 1) turn->commit();
    truncate_table(database.users_of(table_.table) > 1 ? *turn : *step_.link.turn(*database.own_session()), table_);
  }
  for (size_t i = 0; i < refillers; ++i) turn.hold();
}

void WriteStage::write(Ports& ports, const Batch& gathered) {
  Chunk chunk = unpack(gathered);
  db::Refusals refusals{step_.tolerates_errors};
  std::vector<Column> added;
  in_turn(*session_, [&](const db::Session::Turn& turn) {
    if (commit_rows_ == 0 && !std::exchange(is_holding_, true)) turn.hold();
    empty_if_due(turn);
    if (fits_transaction(chunk.values)) {
      added = apply_in_blocks(turn, chunk.values, refusals);
    } else {
      turn.commit();
      added = apply(*turn, chunk.values, refusals);
    }
    throw_unless_tolerated(ports, chunk, refusals);
  });
  emit(ports, std::move(chunk), refusals.errors, added);
}

// One commit serves all the blocks that end in a chunk.
std::vector<Column> WriteStage::apply_in_blocks(const db::Session::Turn& turn, const Batch& values,
                                                db::Refusals& refusals) {
  const size_t rest = commit_rows_ == 0 || turn.is_held()
                          ? values.rows
                          : std::min<size_t>(values.rows, (open_rows_ + values.rows) % commit_rows_);
  const size_t in_blocks = values.rows - rest;
  std::vector<Batch> added;
  if (in_blocks > 0) {
    added.push_back({in_blocks, apply_rows(turn, values.slice(0, in_blocks), refusals)});
    if (refusals.end_work()) return {};
    turn.commit();
    open_rows_ = 0;
  }
  if (rest > 0 || added.empty()) {
    db::Refusals of_rest{refusals.are_tolerated};
    turn->begin();
    added.push_back({rest, apply(*turn, values.slice(in_blocks, rest), of_rest)});
    for (const RowError& error : of_rest.errors.all())
      refusals.errors.add(in_blocks + error.row, error.message, error.field);
    open_rows_ += rest;
  }
  if (refusals.end_work()) return {};
  return added.size() == 1 ? added.front().columns : concatenate(added).columns;
}

// If a row is refused for good, the whole blocks before it are applied again and committed.
std::vector<Column> WriteStage::apply_rows(const db::Session::Turn& turn, const Batch& values, db::Refusals& refusals) {
  turn->begin();
  // Derby has one savepoint at a time, which the statements need.
  const bool can_go_back = turn->has_savepoints() && turn->settings().product != db::Product::Derby;
  if (refusals.are_tolerated || !can_go_back) return apply(*turn, values, refusals);
  for (size_t rows = values.rows; rows > 0;) {
    std::vector<Column> added;
    db::Refusals found;
    const auto work = [&] {
      added = apply(*turn, values.slice(0, rows), found);
      if (found.end_work()) throw invalid("a row was refused");
    };
    const std::optional<Error> error = attempt(*turn, work, "blocks");
    if (!error && refusals.end_work()) turn.commit();
    if (!error) return added;
    if (!found.end_work()) throw Error(*error);
    refusals = found;
    if (target_ && !target_->facts.can_undo) break;
    const size_t before = open_rows_ + std::ranges::min(found.errors.all(), {}, &RowError::row).row;
    rows = std::max<size_t>(before - (before % commit_rows_), open_rows_) - open_rows_;
  }
  return {};
}

void WriteStage::finish(Ports& ports) {
  in_turn(*session_, [&](const db::Session::Turn& turn) {
    if (is_holding_) turn.release();
    turn.commit();
  });
  ports.throw_if_cancelled();
}

}  // namespace samovar
