#include "operators/database/dimension.hpp"

#include <algorithm>
#include <array>

#include "connect/database/queries.hpp"
#include "data/column_builder.hpp"
#include "data/masks/field_masks.hpp"
#include "data/time/calendar.hpp"
#include "expr/functions/logic.hpp"
#include "expr/keys.hpp"
#include "operators/database/finder.hpp"
#include "operators/database/key_bytes.hpp"
#include "operators/database/key_identity.hpp"

namespace samovar {
namespace {

using History = Dimension::History;
using Instant = std::optional<int64_t>;  // Milliseconds.
constexpr size_t kinds = 3;

// The places among the values for what the stage itself writes.
struct Slots {
  ColumnIndex key, version, from, to, now, is_last;
};

// A row of the table, and what is to be done to it.
struct Version {
  int64_t key = 0, number = 1;
  Instant from, to;
  std::array<std::string_view, kinds> attributes;  // By kind, as bytes to compare.
  // The rows of values that insert it, update it, close it, and change all versions of its member.
  RowIndex inserted_by = no_row, updated_by = no_row, closed_by = no_row, punched_by = no_row;
  Instant first_to;  // What it is inserted with.
  bool is_last = true;
};

Instant instant_at(const Column& dates, size_t row) {
  return dates.is_null(row) ? Instant() : dates.view<Date>()[row].millis;
}

// Replays the rows on the versions of their members in memory, and then writes the outcome in sets.
class MaintainDimension final : public WriteStage {
 public:
  MaintainDimension(const WritingStep& step, Dimension dimension, Slots slots)
      : WriteStage(step),
        dimension_(std::move(dimension)),
        history_(dimension_.history ? &*dimension_.history : nullptr),
        slots_(slots) {}

  std::string describe() const override { return "maintain the dimension " + table_.table; }

 private:
  std::vector<Column> apply(db::Connection& connection, const Batch& values, db::Refusals& refusals) override {
    if (!finder_) open(connection);
    const db::Target& table = *target_;
    const Selection identities = table.facts.has_side_effects
                                     ? Selection(values.rows, no_row)
                                     : key_identities(connection, table, dimension_.keys, values);
    const Column bytes = key_bytes(bound_values(table, dimension_.keys, values), values.rows);
    ColumnBuilder<int64_t> keys(values.rows);
    // In a stretch, rows with one identity surely are one member: they have the same bytes.
    Selection first_rows(values.rows, no_row);
    for (size_t first = 0, end = 0; first < values.rows && !refusals.end_work(); first = end) {
      Selection members, leaders;
      for (; end < values.rows; ++end) {
        if (identities[end] == no_row && end > first) break;
        RowIndex alone = no_row;
        RowIndex& leader = identities[end] == no_row ? alone : first_rows[identities[end]];
        if (leader == no_row || leader < first) {
          leader = end;
          members.push_back(leaders.size());
          leaders.push_back(end - first);
        } else if (bytes.view<Text>()[leader].view() == bytes.view<Text>()[end].view()) {
          members.push_back(members[leader - first]);
        } else {
          break;
        }
        if (identities[end] == no_row) {
          ++end;
          break;
        }
      }
      db::Refusals own{refusals.are_tolerated};
      const std::vector<int64_t> found =
          apply_stretch(connection, values.slice(first, end - first), members, leaders, own);
      for (size_t i = 0; i < found.size(); ++i) keys.set(first + i, found[i]);
      for (const RowError& error : own.errors.all()) refusals.errors.add(first + error.row, error.message, error.field);
    }
    if (!refusals.end_work()) return {keys.finish()};
    last_key_.reset();
    return {};
  }

  void open(db::Connection& connection) {
    const db::Target& table = target(connection);
    const bool is_generated = dimension_.key_source == Dimension::KeySource::Generated;
    Search search{
        .conditions = dimension_.keys, .columns = {dimension_.key_column}, .most = history_ == nullptr ? 1U : 0U};
    std::vector<db::Assignment> inserted;
    if (!is_generated) inserted.push_back({dimension_.key_column, slots_.key});
    for (const db::Condition& key : dimension_.keys) inserted.push_back({key.column, key.value});
    for (const std::string& column : dimension_.insert_time_columns) inserted.push_back({column, slots_.now});
    if (history_ != nullptr) {
      search.columns.insert(search.columns.end(),
                            {history_->version_column, history_->from_column, history_->to_column});
      inserted.insert(inserted.end(), {{history_->version_column, slots_.version},
                                       {history_->from_column, slots_.from},
                                       {history_->to_column, slots_.to}});
      for (const History::Attribute& attribute : history_->attributes) {
        search.columns.push_back(attribute.assignment.column);
        inserted.push_back(attribute.assignment);
      }
      for (const std::string& column : history_->last_version_columns) inserted.push_back({column, slots_.is_last});
      open_updates(table);
      add_unknown_row(connection, table, is_generated);
    }
    insert_ = db::Change::insert(table, inserted, is_generated ? std::optional(dimension_.key_column) : std::nullopt);
    bind_expressions(table, search);
    finder_.emplace(table, std::move(search));
  }

  void open_updates(const db::Target& table) {
    std::vector<db::Assignment> updated, punched, closed{{history_->to_column, slots_.to}};
    for (const auto& [assignment, kind] : history_->attributes) {
      updated.push_back(assignment);
      if (kind == History::Kind::AllVersions) punched.push_back(assignment);
    }
    for (const std::string& column : history_->update_time_columns) {
      updated.push_back({column, history_->date});
      punched.push_back({column, slots_.now});
      closed.push_back({column, slots_.now});
    }
    for (const std::string& column : history_->last_version_columns) closed.push_back({column, slots_.is_last});
    // With the natural key too, either index will do.
    db::Conditions by_key = dimension_.keys;
    by_key.push_back({dimension_.key_column, db::Test::Equal, slots_.key});
    update_ = db::Change::update(table, updated, by_key, true);
    punch_ = db::Change::update(table, punched, by_key, true);
    close_ = db::Change::update(table, closed, by_key, true);
  }

  void add_unknown_row(db::Connection& connection, const db::Target& table, bool is_generated) const {
    using enum db::Product;
    const std::string key = table.quoted_column(dimension_.key_column),
                      version = table.quoted_column(history_->version_column);
    const db::Product product = table.settings.product;
    const bool takes_key = !is_generated || (product != SqlServer && product != Db2 && product != Generic);
    const std::string count = "SELECT count(*) FROM " + table.table.name;
    if (query_integer(connection,
                      takes_key ? fmt::format("{} WHERE {} = {}", count, key, history_->unknown_key) : count) != 0)
      return;
    connection.execute(takes_key ? fmt::format("INSERT INTO {} ({}, {}) VALUES ({}, 1)", table.table.name, key, version,
                                               history_->unknown_key)
                                 : fmt::format("INSERT INTO {} ({}) VALUES (1)", table.table.name, version));
  }

  // They read the values followed by the search's columns, though each only one of the two.
  void bind_expressions(const db::Target& table, const Search& search) {
    std::vector<Field> all(table.values.begin(), table.values.end());
    for (const std::string& column : search.columns) all.push_back(table.column(column).field);
    const Fields fields(Schema(all), table.settings.values);
    ColumnIndex stored = table.values.size();
    of_stored_ = {fields.as(Type::Integer, fields[stored++])};
    if (history_ == nullptr) return;
    for (const Type type : {Type::Integer, Type::Date, Type::Date})
      of_stored_.push_back(fields.as(type, fields[stored++]));
    std::array<Key, kinds> given, kept;
    for (size_t kind = 0; kind < kinds; ++kind) given[kind] = kept[kind] = {{fn::boolean(true)}};
    for (const auto& [assignment, kind] : history_->attributes) {
      const auto [of_row, of_table] = comparable(fields, assignment.value, stored++);
      Ordering ordering = all[assignment.value].ordering;
      given[static_cast<size_t>(kind)].push_back({of_row, ordering});
      kept[static_cast<size_t>(kind)].push_back({for_field(assignment.column, of_table), ordering});
    }
    for (size_t kind = 0; kind < kinds; ++kind) {
      of_values_.push_back(encode_key(given[kind], table.settings.values));
      of_stored_.push_back(encode_key(kept[kind], table.settings.values));
    }
  }

  std::vector<Column> evaluate(const Batch& batch, const std::vector<Expr>& expressions) const {
    RowErrors errors;
    std::vector<Column> columns = Evaluation(batch, errors)(expressions);
    if (!errors.empty())
      throw invalid("the column \"{}\" of {}: {}", errors.all()[0].field, target_->table.name, errors.all()[0].message);
    return columns;
  }

  std::vector<int64_t> apply_stretch(db::Connection& connection, const Batch& values, const Selection& members,
                                     const Selection& leaders, db::Refusals& refusals) {
    db::Refusals of_members{refusals.are_tolerated};
    const Matches matches = finder_->find(connection, values.select(leaders), of_members);
    counters_->input += leaders.size();
    std::vector<std::string> failures(leaders.size());
    for (const RowError& error : of_members.errors.all()) failures[error.row] = error.message;

    Batch stored{matches.rows.rows, std::vector<Column>(target_->values.size())};
    stored.columns.insert(stored.columns.end(), matches.rows.columns.begin(), matches.rows.columns.end());
    const std::vector<Column> kept = evaluate(stored, of_stored_), given = evaluate(values, of_values_);
    versions_.clear();
    for (size_t row = 0; row < stored.rows; ++row) versions_.push_back(stored_version(kept, row));
    std::vector<Selection> histories(leaders.size());
    for (size_t member = 0; member < leaders.size(); ++member) {
      for (RowIndex i = 0; i < matches.spans[member].count; ++i)
        histories[member].push_back(matches.spans[member].first + i);
    }
    Selection outcomes(values.rows, no_row);
    for (size_t row = 0; row < values.rows && !of_members.end_work(); ++row) {
      if (failures[members[row]].empty()) outcomes[row] = replay(values, given, row, histories[members[row]]);
    }
    db::Refusals of_rows{refusals.are_tolerated};
    write(connection, values, of_rows);
    for (const RowError& error : of_rows.errors.all()) {
      failures[members[error.row]] = error.message;
      if (!refusals.are_tolerated) refusals.errors.add(error.row, error.message);
    }
    std::vector<int64_t> keys(values.rows);
    for (size_t row = 0; row < values.rows && !refusals.end_work(); ++row) {
      if (!failures[members[row]].empty()) refusals.errors.add(row, failures[members[row]]);
      if (outcomes[row] != no_row) keys[row] = versions_[outcomes[row]].key;
    }
    return keys;
  }

  Version stored_version(const std::vector<Column>& kept, size_t row) const {
    Version version{.key = kept[0].view<int64_t>()[row]};
    if (history_ == nullptr) return version;
    version.number = kept[1].view<int64_t>()[row];
    version.from = instant_at(kept[2], row);
    version.to = instant_at(kept[3], row);
    for (size_t kind = 0; kind < kinds; ++kind) version.attributes[kind] = kept[4 + kind].view<Text>()[row].view();
    return version;
  }

  // What a later row will read back from the column.
  Instant as_stored(Instant time, const std::string& name) const {
    const db::ColumnInfo& column = target_->column(name);
    if (time && column.storage == db::Storage::Day)
      return start_of_day({*time}, zone_of({}, target_->settings.values)).millis;
    return time && column.scale == 0 ? floor_div<int64_t>(*time, 1000) * 1000 : time;
  }

  // Returns the row's version. `history` has those of its member.
  RowIndex replay(const Batch& values, const std::vector<Column>& given, RowIndex row, Selection& history) {
    const auto add = [&](Version version) {
      version.inserted_by = row;
      version.first_to = version.to;
      history.push_back(versions_.size());
      versions_.push_back(version);
      return history.back();
    };
    if (history_ == nullptr) return history.empty() ? add({}) : history.front();

    const auto date_in = [&](ColumnIndex value) {
      return as_stored(instant_at(values.columns[value], row), history_->from_column);
    };
    const int64_t date = values.columns[history_->date].view<Date>()[row].millis;
    Version wanted{.to = history_->latest.millis};
    for (size_t kind = 0; kind < kinds; ++kind) wanted.attributes[kind] = given[kind].view<Text>()[row].view();
    const auto match = std::ranges::find_if(history, [&](RowIndex index) {
      const Version& version = versions_[index];
      return (version.from ? *version.from <= date : history_->null_start_is_open) && version.to > date;
    });
    if (match == history.end()) {
      wanted.from = date_in(history_->first_start);
      return add(wanted);
    }
    RowIndex outcome = *match;
    Version& old = versions_[outcome];
    const auto differs = [&](History::Kind kind) {
      return old.attributes[static_cast<size_t>(kind)] != wanted.attributes[static_cast<size_t>(kind)];
    };
    const bool punches = differs(History::Kind::AllVersions);
    if (differs(History::Kind::NewVersion)) {
      // A row from the past splits its version, and leaves the later ones alone.
      wanted.is_last = std::ranges::none_of(history, [&](RowIndex index) { return versions_[index].to > old.to; });
      if (!wanted.is_last) wanted.to = old.to;
      for (const RowIndex index : history) wanted.number = std::max(wanted.number, versions_[index].number + 1);
      wanted.from = date_in(history_->later_start);
      old.to = date_in(history_->end);
      old.closed_by = row;
      outcome = add(wanted);
    } else if (old.attributes != wanted.attributes) {
      old.attributes = wanted.attributes;
      old.updated_by = row;
    }
    for (size_t i = 0; punches && i < history.size(); ++i) {
      versions_[history[i]].attributes.back() = wanted.attributes.back();
      versions_[history[i]].punched_by = row;
    }
    return outcome;
  }

  std::vector<int64_t> new_keys(db::Connection& connection, size_t count) {
    if (dimension_.key_source == Dimension::KeySource::Sequence)
      return next_values(connection, dimension_.sequence, count);
    std::vector<int64_t> keys(count);
    if (dimension_.key_source == Dimension::KeySource::Generated) return keys;
    if (!last_key_ || step_.link.database().writers_of(table_.table) > 1) {
      const std::string sql =
          fmt::format("SELECT MAX({}) FROM {}", target_->quoted_column(dimension_.key_column), target_->table.name);
      last_key_ = std::max(query_integer(connection, sql).value_or(0), last_key_.value_or(INT64_MIN));
    }
    for (int64_t& key : keys) key = ++*last_key_;
    return keys;
  }

  void write(db::Connection& connection, const Batch& values, db::Refusals& refusals) {
    write_each(connection, values, insert_, &Version::inserted_by, refusals);
    write_each(connection, values, update_, &Version::updated_by, refusals);
    write_each(connection, values, close_, &Version::closed_by, refusals);
    write_each(connection, values, punch_, &Version::punched_by, refusals);
  }

  // For each version that has a row of values in this role.
  void write_each(db::Connection& connection, const Batch& values, std::optional<db::Change>& change,
                  RowIndex Version::* role, db::Refusals& refusals) {
    std::vector<Version*> chosen;
    Selection rows;
    for (Version& version : versions_) {
      if (version.*role == no_row) continue;
      chosen.push_back(&version);
      rows.push_back(version.*role);
    }
    if (rows.empty() || refusals.end_work()) return;
    const bool inserts = role == &Version::inserted_by;
    const std::vector<int64_t> fresh = new_keys(connection, inserts ? rows.size() : 0);
    ColumnBuilder<int64_t> keys(rows.size()), numbers(rows.size());
    ColumnBuilder<Date> starts(rows.size()), ends(rows.size());
    ColumnBuilder<bool> flags(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      Version& version = *chosen[i];
      if (inserts) version.key = fresh[i];
      const Instant to = inserts ? version.first_to : version.to;
      keys.set(i, version.key);
      numbers.set(i, version.number);
      version.from ? starts.set(i, {*version.from}) : starts.set_null(i);
      to ? ends.set(i, {*to}) : ends.set_null(i);
      flags.set(i, inserts && version.is_last);
    }
    Batch batch = values.select(rows);
    batch.columns[slots_.key] = keys.finish();
    batch.columns[slots_.version] = numbers.finish();
    batch.columns[slots_.from] = starts.finish();
    batch.columns[slots_.to] = ends.finish();
    batch.columns[slots_.is_last] = flags.finish();
    batch.columns[slots_.now] = constant_column(Date{
        std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now()).time_since_epoch().count()});
    db::Refusals own{refusals.are_tolerated};
    const std::vector<int64_t> generated = change->apply(connection, batch, RowErrors().survivors(rows.size()), own);
    for (size_t i = 0; i < generated.size(); ++i) chosen[i]->key = generated[i];
    (inserts ? counters_->output : counters_->updated) += rows.size() - own.errors.all().size();
    refusals.add(own, rows);
  }

  Dimension dimension_;
  const History* history_;
  Slots slots_;
  std::optional<Finder> finder_;
  std::optional<db::Change> insert_, update_, close_, punch_;
  std::vector<Expr> of_values_, of_stored_;
  std::vector<Version> versions_;
  std::optional<int64_t> last_key_;
};

db::TableDesign design_of(const WritingStep& step, const Dimension& dimension) {
  db::TableDesign design = design_for(step, {}, dimension.keys);
  design.key_column = dimension.key_column;
  design.columns.insert(design.columns.begin(), {dimension.key_column, Type::Integer});
  design.generates_key = dimension.key_source == Dimension::KeySource::Generated;
  if (dimension.key_source == Dimension::KeySource::Sequence) design.sequence = dimension.sequence.table;
  const auto add_all = [&](const std::vector<std::string>& columns, Type type) {
    for (const std::string& column : columns) design.add(column, {"", type});
  };
  if (const std::optional<History>& history = dimension.history) {
    add_all({history->version_column}, Type::Integer);
    add_all({history->from_column, history->to_column}, Type::Date);
    for (const auto& [assignment, kind] : history->attributes)
      design.add(assignment.column, step.values.fields[assignment.value]);
    add_all(history->update_time_columns, Type::Date);
    add_all(history->last_version_columns, Type::Boolean);
  }
  add_all(dimension.insert_time_columns, Type::Date);
  return design;
}

}  // namespace

Stream maintain_dimension(Builder& builder, WritingStep step, Dimension dimension, const Field& key_field) {
  declare_design(builder, step, design_of(step, dimension));
  const auto slot = [&](Type type) { return step.values.append({{"", type}, null_of(type)}); };
  const Slots slots{slot(Type::Integer), slot(Type::Integer), slot(Type::Date),
                    slot(Type::Date),    slot(Type::Date),    slot(Type::Boolean)};
  return ChunkStage::add(builder, std::make_unique<MaintainDimension>(step, std::move(dimension), slots), {key_field});
}

}  // namespace samovar
