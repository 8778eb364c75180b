#include "operators/database/insert.hpp"

#include "base/strings.hpp"
#include "connect/database/queries.hpp"
#include "connect/database/refill.hpp"
#include "data/column_builder.hpp"
#include "data/spool.hpp"
#include "operators/database/tables_by_name.hpp"

namespace samovar {
namespace {

class Insert final : public WriteStage {
 public:
  Insert(const WritingStep& step, Insertion insertion)
      : WriteStage(step, insertion.refills ? db::Use::Kind::Refill : db::Use::Kind::Write),
        insertion_(std::move(insertion)) {}

  std::string describe() const override {
    return (insertion_.refills ? "refill " : "insert into ") +
           (table_.table.empty() ? "the table of each row" : table_.table);
  }

  void run(Ports& ports) override {
    ports_ = &ports;
    insertion_.refills ? refill(ports) : WriteStage::run(ports);
    if (!bad_rows_.empty()) keep_bad_rows();
  }

 private:
  void add_values(Batch& values) const override {
    values.columns.push_back(is_ready_ && change_->load_format() ? change_->load_format()->lines(values) : Column());
  }

  void refill(Ports& ports) {
    start(ports);
    std::optional<Batch> gathered = read_waiting(ports);
    const bool has_rows = gathered.has_value();
    if (!has_rows && insertion_.needs_rows_to_refill) return;
    wait_for_queries(ports, "");
    std::shared_ptr<db::Session> own;  // Outlives the replacement.
    const std::unique_ptr<db::Replacement> replacement = make_replacement(own);
    // The steps that fill the table keep the transaction open, and not the commit size.
    commit_rows_ = UINT64_MAX;
    if (gathered && !replacement && must_have_all_rows()) write_spooled(ports, gathered);
    for (; gathered; gathered = read_waiting(ports)) write(ports, *gathered);
    // A stage that gets only rejected rows comes here after a failure too.
    if (ports.run().cancelled && !has_rows) return;
    in_turn(*session_, [&](const db::Session::Turn& turn) { empty_if_due(turn); });
    is_holding_ = !replacement;
    finish(ports);
    if (replacement) replacement->publish();
  }

  std::unique_ptr<db::Replacement> make_replacement(std::shared_ptr<db::Session>& own) {
    db::Database& database = step_.link.database();
    if (step_.link.settings().product != db::Product::MySql || database.is_transactional() ||
        database.users_of(table_.table) > 1)
      return {};
    own = database.own_session();
    const db::Session::Turn turn = step_.link.turn(*own);
    std::unique_ptr<db::Replacement> replacement = db::Replacement::make(*turn, target(*turn));
    if (!replacement) return {};
    database.claim_emptying(table_.table);
    target_->table.name = replacement->twin();
    session_ = own;
    return replacement;
  }

  // Emptying the table may be final, or may wait for a query that in turn waits for this stage to read on.
  bool must_have_all_rows() {
    const db::Database& database = step_.link.database();
    if (database.is_transactional() || step_.input.endless) return false;
    const db::Session::Turn turn = step_.link.turn(*session_);
    return turn->dialect().truncate_commits || is_in_use_elsewhere(*turn, target(*turn));
  }

  void write_spooled(Ports& ports, std::optional<Batch>& gathered) {
    std::vector<Type> types;
    for (const Column& column : gathered->columns) types.push_back(column.type());
    Spool spool(RowLayout(types), ports.run().memory, ports.run().spill_folder);
    for (; gathered; gathered = read_waiting(ports)) spool.append(*gathered);
    for (size_t i = 0; i < spool.size(); ++i) write(ports, spool.take(i));
  }

  db::Change make_change(const db::Target& table) const {
    std::vector<db::Assignment> assignments = insertion_.assignments;
    const db::Columns& columns = table.table.columns;
    for (size_t i = 0; insertion_.is_by_position && i < std::min(assignments.size(), columns.size()); ++i)
      assignments[i].column = columns[i].field.name;
    return db::Change::insert(table, assignments, insertion_.key_field ? std::optional<std::string>("") : std::nullopt,
                              insertion_.duplicates);
  }

  std::vector<Column> apply(db::Connection& connection, const Batch& values, db::Refusals& refusals) override {
    db::Refusals ignored{true};
    db::Refusals& refused = insertion_.ignores_errors && !refusals.are_tolerated ? ignored : refusals;
    const size_t refused_before = refused.errors.all().size();
    ColumnBuilder<int64_t> keys(insertion_.key_field ? values.rows : 0);
    const auto insert = [&](db::Change& change, const Selection& rows) {
      const std::vector<int64_t> made = change.apply(connection, values, rows, refused);
      for (size_t i = 0; i < made.size(); ++i) keys.set(rows[i], made[i]);
    };
    if (insertion_.table_value) {
      tables_.for_each(
          connection, table_.schema, step_.values.schema(), values, *insertion_.table_value, refused,
          [&](const db::Target& table) { return make_change(table); }, insert);
    } else {
      if (!change_ && insertion_.needs_empty_table) require_no_rows(connection);
      if (!change_) change_ = make_change(target(connection));
      is_ready_ = true;
      insert(*change_, RowErrors().survivors(values.rows));
    }
    if (refused.end_work()) return {};
    counters_->output += values.rows - (refused.errors.all().size() - refused_before);
    for (const RowError& error : ignored.errors.all()) ignore(error, connection, values);
    if (!insertion_.key_field) return {};
    for (const RowError& error : refused.errors.all()) keys.set_null(error.row);
    return {keys.finish()};
  }

  void require_no_rows(db::Connection& connection) {
    const std::string& name = target(connection).table.name;
    if (query(connection, "SELECT 1 FROM " + name, {}, 1).batch.rows > 0)
      throw environment("the table {} must be empty for this action, and is not", name);
  }

  void keep_bad_rows() const {
    const std::unique_ptr<ByteSink> file = ports_->create_file(insertion_.bad_file, {.holds_rejects = true});
    file->write(bad_rows_);
    file->close();
  }

  void ignore(const RowError& error, db::Connection& connection, const Batch& values) {
    constexpr size_t most_warnings = 20;
    for (size_t i = 0; !insertion_.bad_file.empty() && i < insertion_.assignments.size(); ++i) {
      const ColumnIndex value = insertion_.assignments[i].value;
      const db::Parameter parameter = target(connection).parameter(value);
      const Column bound = parameter.bound(values.columns[value].constant_of(error.row), 1);
      std::string text;
      if (!bound.is_null(0)) parameter.append_text(text, bound, 0);
      bad_rows_ += '"' + replace_all(text, "\"", "\"\"") + (i + 1 < insertion_.assignments.size() ? "\"," : "\"\n");
    }
    if (++warnings_ > insertion_.most_ignored) {
      keep_bad_rows();
      throw environment("more than {} rows were refused. The last: {}", insertion_.most_ignored, error.message);
    }
    if (warnings_ > most_warnings) return;
    log_->write(LogLevel::Basic, place_.step,
                fmt::format("A row was not inserted{}: {}",
                            warnings_ == most_warnings ? " (further ones are not logged)" : "", error.message));
  }

  Insertion insertion_;
  std::optional<db::Change> change_;
  std::atomic<bool> is_ready_ = false;  // The pool may use the load format.
  TablesByName<db::Change> tables_;
  size_t warnings_ = 0;
  Ports* ports_ = nullptr;
  std::string bad_rows_;
};

}  // namespace

Stream insert_rows(Builder& builder, const WritingStep& step, Insertion insertion) {
  declare_design(builder, step, design_for(step, insertion.assignments));
  std::vector<Field> added;
  if (insertion.key_field) added.push_back(*insertion.key_field);
  return ChunkStage::add(builder, std::make_unique<Insert>(step, std::move(insertion)), added);
}

}  // namespace samovar
