#include "operators/database/change_rows.hpp"

#include <algorithm>

#include "data/column_builder.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "operators/database/key_bytes.hpp"
#include "operators/database/key_identity.hpp"
#include "operators/database/tables_by_name.hpp"
#include "operators/database/unchanged_rows.hpp"

namespace samovar {
namespace {

using Action = RowChanges::Action;

// Applies rows to one table in rounds. No row of a round can affect another, so a round is a few statements on sets.
class TableChanger {
 public:
  TableChanger(const db::Target& target, const RowChanges& changes, bool tolerates_errors)
      : target_(target), changes_(changes), finder_(target, search_for(changes)) {
    const bool has_any_action = changes.action_value.has_value();
    const bool inserts = has_any_action || changes.action == Action::UpdateOrInsert;
    const bool deletes = has_any_action || changes.action == Action::Delete;
    for (const db::Condition& key : changes.keys) {
      if (key.is_equality() && !target.facts.has_side_effects && is_stable(key, inserts)) stable_keys_.push_back(key);
    }
    bool only_keys_are_unique = !target.facts.has_loose_unique;
    can_reorder_ = !stable_keys_.empty() && target.facts.can_undo && only_keys_are_unique;
    for (const std::set<size_t>& index : target.facts.unique) {
      if (std::ranges::all_of(stable_keys_,
                              [&](const db::Condition& key) { return index.contains(target.position(key.column)); }))
        continue;
      only_keys_are_unique = false;
      const auto is_in_index = [&](const db::Assignment& item) { return index.contains(target.position(item.column)); };
      if (std::ranges::any_of(changes.updated, is_in_index) ||
          (deletes && std::ranges::any_of(changes.inserted, is_in_index)))
        can_reorder_ = false;
    }
    // SQLite's counter goes on from the highest key that is left.
    if (inserts && deletes && target.settings.product == db::Product::Sqlite && !target.facts.generated.empty())
      can_reorder_ = false;
    can_defer_any_ = can_reorder_ && only_keys_are_unique && target.facts.generated.empty();
    // The inserts keep their order, as a row whose key came before finds a match.
    can_defer_repeats_ = can_reorder_ && !deletes && !tolerates_errors && stable_keys_.size() == changes.keys.size();
    if (inserts && !changes.inserted.empty()) insert_ = db::Change::insert(target, changes.inserted);
    if (!changes.updated.empty()) update_ = db::Change::update(target, changes.updated, changes.keys, can_reorder_);
    if (deletes) delete_ = db::Change::remove(target, changes.keys, can_reorder_);
    if (changes.looks_up) differs_ = difference();
  }

  // For a table that nothing else in the run writes.
  void spare_lookups(MemoryBudget& memory) {
    if (!changes_.looks_up || changes_.action_value || changes_.action == Action::Delete) return;
    if (can_reorder_ && stable_keys_.size() == changes_.keys.size() && finder_.is_exact())
      unchanged_ = std::make_unique<UnchangedRows>(target_, finder_.search(), differs_, memory);
  }

  // Marks the rows that had a match.
  void apply(db::Connection& connection, const Batch& values, Selection rows, db::Refusals& refusals,
             std::vector<bool>& found, Counters& counters) {
    if (unchanged_) {
      const std::vector<bool> is_unchanged = unchanged_->find(connection, values, needless_lookups_);
      counters.input += std::erase_if(rows, [&](RowIndex row) { return is_unchanged[row]; });
      found = is_unchanged;
    }
    if (rows.empty()) return;
    const Batch own = rows.size() == values.rows ? values : values.select(rows);
    for (Selection& round : rounds_of(connection, own)) {
      if (refusals.end_work()) return;
      const Batch part = round.size() == own.rows ? own : own.select(round);
      for (RowIndex& row : round) row = rows[row];
      db::Refusals of_round{refusals.are_tolerated};
      std::vector<Action> actions(part.rows, changes_.action);
      for (size_t row = 0; changes_.action_value && row < part.rows; ++row)
        actions[row] = static_cast<Action>(part.columns[*changes_.action_value].view<int64_t>()[row]);
      if (changes_.looks_up) {
        for (const RowIndex row : look_up(connection, part, actions, of_round)) found[round[row]] = true;
        counters.input += part.rows;
      }
      write(connection, part, actions, of_round, counters);
      refusals.add(of_round, round);
    }
  }

 private:
  static Search search_for(const RowChanges& changes) {
    Search search{.conditions = changes.keys, .most = 1};
    for (const db::Assignment& item : changes.updated) search.columns.push_back(item.column);
    return search;
  }

  // Whether every table row that a row touches has that row's value in the key's column, before and after.
  bool is_stable(const db::Condition& key, bool inserts) const {
    const auto is_of_column = [&](const db::Assignment& item) {
      return target_.position(item.column) == target_.position(key.column);
    };
    const auto keeps_it = [&](const db::Assignment& item) { return item.value == key.value; };
    const auto updated = std::ranges::find_if(changes_.updated, is_of_column),
               inserted = std::ranges::find_if(changes_.inserted, is_of_column);
    return (updated == changes_.updated.end() || keeps_it(*updated)) &&
           (!inserts || (inserted != changes_.inserted.end() && keeps_it(*inserted)));
  }

  // On the values, followed by the match's columns.
  Expr difference() const {
    std::vector<Field> all(target_.values.begin(), target_.values.end());
    for (const db::Assignment& item : changes_.updated) all.push_back(target_.column(item.column).field);
    const Fields fields(Schema(all), target_.settings.values);
    Expr differs = fn::boolean(false);
    for (size_t i = 0; i < changes_.updated.size(); ++i) {
      const ColumnIndex value = changes_.updated[i].value, stored = target_.values.size() + i;
      const auto [first, second] =
          changes_.compares_as_fields ? comparable(fields, value, stored) : comparable(fields, stored, value);
      differs =
          fn::either(differs, for_field(all[value].name, fn::compare_as_sorted(fn::Relation::NotEqual, first, second,
                                                                               {}, target_.settings.values)));
    }
    return differs;
  }

  std::vector<Selection> rounds_of(db::Connection& connection, const Batch& values) const {
    // Statements in the order of the rows need no rounds.
    if (values.rows == 1 || (!changes_.looks_up && !can_reorder_)) return {RowErrors().survivors(values.rows)};
    const Selection identities = key_identities(connection, target_, stable_keys_, values);
    std::vector<Selection> rounds;
    std::vector<size_t> free_from(values.rows);  // By identity, the first round that does not have it yet.
    const Column keys = key_bytes(bound_values(target_, stable_keys_, values), values.rows);
    size_t earliest = 0;
    for (size_t row = 0; row < values.rows; ++row) {
      const RowIndex identity = identities[row];
      const size_t round = identity == no_row ? rounds.size() : std::max(earliest, free_from[identity]);
      if (round == rounds.size()) rounds.emplace_back();
      rounds[round].push_back(row);
      if (identity != no_row) free_from[identity] = round + 1;
      const bool is_repeat = identity < row && keys.view<Text>()[identity].view() == keys.view<Text>()[row].view();
      if (identity == no_row) {
        earliest = round + 1;
      } else if (!can_defer_any_ && !(can_defer_repeats_ && is_repeat)) {
        earliest = round;
      }
    }
    return rounds;
  }

  // Settles the actions, and returns the rows that have a match.
  Selection look_up(db::Connection& connection, const Batch& values, std::vector<Action>& actions,
                    db::Refusals& refusals) {
    const Matches matches = finder_.find(connection, values, refusals);
    for (const RowError& error : refusals.errors.all()) actions[error.row] = Action::None;
    Selection matched, firsts;
    const Selection answered = refusals.errors.survivors(refusals.end_work() ? 0 : values.rows);
    for (const RowIndex row : answered) {
      if (actions[row] == Action::Insert) continue;
      if (matches.spans[row].count > 0) {
        matched.push_back(row);
        firsts.push_back(matches.spans[row].first);
      } else if (std::exchange(actions[row], Action::None) == Action::UpdateOrInsert) {
        actions[row] = Action::Insert;
      } else if (changes_.fails_on_miss) {
        refusals.errors.add(row, fmt::format("no row of the table {} has its key", target_.table.name), key_names());
      }
    }
    if (matched.empty()) return matched;
    Batch both = matched.size() == values.rows ? values : values.select(matched);
    both.columns.resize(target_.values.size());
    for (const Column& column : matches.rows.columns) both.columns.push_back(gather(column, firsts));
    db::Refusals unreadable;
    const Column differs = Evaluation(both, unreadable.errors)(differs_);
    for (size_t i = 0; i < matched.size(); ++i) {
      Action& action = actions[matched[i]];
      if (action == Action::Update || action == Action::UpdateOrInsert)
        action = differs.view<bool>()[i] ? Action::Update : Action::None;
      if (action == Action::None) ++needless_lookups_;
    }
    for (const RowError& error : unreadable.errors.all()) actions[matched[error.row]] = Action::None;
    refusals.add(unreadable, matched);
    return matched;
  }

  std::string key_names() const {
    std::string names;
    for (const db::Condition& key : changes_.keys) {
      if (key.has_value()) names += (names.empty() ? "" : ",") + target_.values[key.value].name;
    }
    return names;
  }

  void write(db::Connection& connection, const Batch& values, const std::vector<Action>& actions,
             db::Refusals& refusals, Counters& counters) {
    const auto run = [&](Action action, const Selection& rows) {
      std::optional<db::Change>& change = action == Action::Insert   ? insert_
                                          : action == Action::Update ? update_
                                                                     : delete_;
      if (action == Action::None || rows.empty()) return;
      if (!change) throw invalid("it lists no column to write");
      const size_t refused = refusals.errors.all().size();
      change->apply(connection, values, rows, refusals);
      (action == Action::Insert ? counters.output : counters.updated) +=
          rows.size() - (refusals.errors.all().size() - refused);
    };
    std::map<Action, Selection> waiting;
    for (size_t row = 0; row < values.rows; ++row) {
      if (actions[row] == Action::None) continue;
      if (!can_reorder_ && !waiting.empty() && !waiting.contains(actions[row])) {
        run(waiting.begin()->first, waiting.begin()->second);
        waiting.clear();
      }
      waiting[actions[row]].push_back(row);
    }
    for (const auto& [action, rows] : waiting) run(action, rows);
  }

  const db::Target& target_;
  const RowChanges& changes_;
  Finder finder_;
  db::Conditions stable_keys_;
  bool can_reorder_ = false;  // The statements of a round may run in any order.
  // Whether later rows may go in an earlier round than any row, or than one with the very key of a row before it.
  bool can_defer_any_ = false, can_defer_repeats_ = false;
  std::optional<db::Change> insert_, update_, delete_;
  Expr differs_;
  std::unique_ptr<UnchangedRows> unchanged_;
  uint64_t needless_lookups_ = 0;
};

class ChangeRows final : public WriteStage {
 public:
  ChangeRows(const WritingStep& step, RowChanges changes, MemoryBudget& memory)
      : WriteStage(step), changes_(std::move(changes)), memory_(memory) {}

  std::string describe() const override {
    return "change rows of " + (table_.table.empty() ? "the table of each row" : table_.table);
  }

 private:
  std::vector<Column> apply(db::Connection& connection, const Batch& values, db::Refusals& refusals) override {
    std::vector<bool> found(values.rows, !changes_.looks_up);
    const auto make = [&](const db::Target& table) { return TableChanger(table, changes_, step_.tolerates_errors); };
    const auto change = [&](TableChanger& changer, const Selection& rows) {
      changer.apply(connection, values, rows, refusals, found, *counters_);
    };
    if (changes_.table_value) {
      tables_.for_each(connection, table_.schema, step_.values.schema(), values, *changes_.table_value, refusals, make,
                       change);
    } else {
      if (!changer_) {
        changer_.emplace(make(target(connection)));
        if (!step_.input.endless && step_.link.database().writers_of(table_.table) == 1)
          changer_->spare_lookups(memory_);
      }
      change(*changer_, RowErrors().survivors(values.rows));
    }
    if (!changes_.found_field) return {};
    ColumnBuilder<bool> flags(values.rows);
    for (size_t row = 0; row < values.rows; ++row) flags.set(row, found[row]);
    return {flags.finish()};
  }

  RowChanges changes_;
  MemoryBudget& memory_;
  std::optional<TableChanger> changer_;
  TablesByName<TableChanger> tables_;
};

}  // namespace

Stream change_rows(Builder& builder, const WritingStep& step, RowChanges changes) {
  declare_design(builder, step,
                 design_for(step, changes.inserted.empty() ? changes.updated : changes.inserted, changes.keys));
  std::vector<Field> added;
  if (changes.found_field) added.push_back(*changes.found_field);
  return ChunkStage::add(builder, std::make_unique<ChangeRows>(step, std::move(changes), builder.run().memory), added);
}

}  // namespace samovar
