#include "operators/database/statements.hpp"

#include <algorithm>

#include "connect/database/sql_text.hpp"
#include "data/column_builder.hpp"

namespace samovar {
namespace {

class RunStatements final : public WriteStage {
 public:
  RunStatements(const WritingStep& step, RowStatements statements)
      : WriteStage(step, db::Use::Kind::Script), options_(std::move(statements)) {
    const db::Settings& settings = step.link.settings();
    bool only_rows = true;
    for (const auto& [sql, values] : options_.parts) {
      db::Statement& statement = statements_.emplace_back(db::Statement{.sql = sql, .is_reused = true});
      for (const ColumnIndex value : values) statement.parameters.emplace_back(step.values.fields[value], settings);
      only_rows = only_rows && only_changes_rows(sql, settings.product);
    }
    fits_transaction_ = options_.commits_each ? only_rows && statements_.size() == 1
                                              : only_rows || !dialect_of(settings.product).truncate_commits;
    if (!options_.key_column || statements_.empty()) return;
    statements_.back().wants_keys = true;
    if (!options_.key_column->empty()) statements_.back().key_column = quoted(settings, *options_.key_column);
  }

  std::string describe() const override { return "run SQL on " + step_.link.settings().name; }

 private:
  bool fits_transaction(const Batch& /*values*/) const override { return fits_transaction_; }

  void run_part(db::Connection& connection, size_t part, const Batch& values, db::Results& results,
                db::Refusals& refusals) const {
    Batch parameters{values.rows};
    for (const ColumnIndex value : options_.parts[part].values) parameters.columns.push_back(values.columns[value]);
    run_each(connection, statements_[part], parameters, results, refusals);
  }

  // Leaves the results of the last statement.
  void run_row(db::Connection& connection, const Batch& row, db::Results& results, db::Refusals& refusals) const {
    const auto run_all = [&] {
      for (size_t part = 0; part < statements_.size() && !refusals.end_work(); ++part) {
        run_part(connection, part, row, results = {}, refusals);
        if (options_.is_atomic && refusals.are_tolerated && !refusals.errors.empty())
          throw invalid("a statement was refused");
      }
    };
    if (!options_.is_atomic || !refusals.are_tolerated) return run_all();
    if (auto error = attempt(connection, run_all); error && refusals.errors.empty()) throw *std::move(error);
  }

  std::vector<Column> apply(db::Connection& connection, const Batch& values, db::Refusals& refusals) override {
    std::vector<int64_t> counts, keys;
    const size_t step = statements_.size() == 1 && connection.in_transaction() ? values.rows : 1;
    for (size_t first = 0; first < values.rows && !refusals.end_work(); first += step) {
      db::Results results;
      db::Refusals own{refusals.are_tolerated};
      step == 1 ? run_row(connection, values.slice(first, 1), results, own)
                : run_part(connection, 0, values, results, own);
      for (const RowError& error : own.errors.all()) refusals.errors.add(first + error.row, error.message);
      results.counts.resize(step);
      results.keys.resize(step);
      counts.insert(counts.end(), results.counts.begin(), results.counts.end());
      keys.insert(keys.end(), results.keys.begin(), results.keys.end());
    }
    if (refusals.end_work()) return {};
    counters_->output += values.rows;
    std::vector<Column> added;
    for (const std::vector<int64_t>* numbers : {&counts, &keys}) {
      ColumnBuilder<int64_t> column(values.rows);
      for (size_t row = 0; row < values.rows; ++row) column.set(row, (*numbers)[row]);
      added.push_back(column.finish());
    }
    return added;
  }

  RowStatements options_;
  std::vector<db::Statement> statements_;
  bool fits_transaction_;
};

}  // namespace

bool only_changes_rows(std::string_view script, db::Product product) {
  return std::ranges::all_of(db::split_script(script, product), [&](const std::string& statement) {
    const std::string verb = db::first_word(statement, product);
    return verb == "insert" || verb == "update" || verb == "delete" || verb == "merge" || verb == "replace";
  });
}

Stream run_statements(Builder& builder, const WritingStep& step, RowStatements statements) {
  return ChunkStage::add(builder, std::make_unique<RunStatements>(step, std::move(statements)),
                         {{"changed_rows", Type::Integer}, {"generated_key", Type::Integer}});
}

}  // namespace samovar
