#include "operators/database/script.hpp"

#include "connect/database/sql_text.hpp"
#include "data/column_builder.hpp"
#include "operators/database/statements.hpp"

namespace samovar {
namespace {

// Runs `work`, and adds what the database refuses in it to the row's account.
template <class Work>
void as_row(size_t row, db::Refusals& refusals, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.kind != ErrorKind::Invalid) throw;
    refusals.errors.add(row, error.message);
  }
}

class ScriptStage final : public WriteStage {
 public:
  ScriptStage(const WritingStep& step, Script script)
      : WriteStage(step, db::Use::Kind::Script), script_(std::move(script)) {}

  std::string describe() const override { return "run SQL on " + step_.link.settings().name; }

 private:
  db::Product product() const { return step_.link.settings().product; }
  std::string_view sql_of(const Batch& values, size_t row) const {
    return script_.sql ? *script_.sql : values.columns[0].view<Text>()[row].view();
  }

  bool fits_transaction(const Batch& values) const override {
    for (size_t row = 0; row < (script_.sql ? 1 : values.rows); ++row) {
      if (!only_changes_rows(sql_of(values, row), product())) return false;
    }
    return true;
  }

  std::vector<Column> apply(db::Connection& connection, const Batch& values, db::Refusals& refusals) override {
    std::vector<db::ScriptCounts> counts(values.rows);
    const Schema parameters = script_.sql ? step_.values.schema() : Schema();
    if (script_.sql && parameters.size() > 0 && only_changes_rows(*script_.sql, product()) &&
        db::split_script(*script_.sql, product()).size() == 1) {
      const db::Statement statement{.sql = db::bare_statement(*script_.sql, product()),
                                    .parameters = parameters_for(parameters, connection.settings()),
                                    .is_reused = true};
      const std::string verb = db::first_word(statement.sql, product());
      db::Results results;
      run_each(connection, statement, values, results, refusals);
      for (size_t row = 0; row < results.counts.size(); ++row) counts[row].add(verb, results.counts[row]);
    } else {
      for (size_t row = 0; row < values.rows && !refusals.end_work(); ++row) {
        as_row(row, refusals, [&] {
          counts[row] =
              run_script(connection, sql_of(values, row), script_.is_one_statement, {parameters, values.slice(row, 1)});
        });
      }
    }
    std::vector<Column> added;
    for (const Script::Count& count : script_.counts) {
      ColumnBuilder<int64_t> column(values.rows);
      for (size_t row = 0; row < values.rows; ++row) column.set(row, counts[row].*count.member);
      added.push_back(column.finish());
    }
    return added;
  }

  Script script_;
};

// A job on a whole chunk, outside any transaction that need not be open.
class JobStage final : public ChunkStage {
 public:
  struct Answer {
    Selection owners;
    std::vector<Column> added;
  };
  using Job = std::function<Answer(db::Connection&, const Batch&, db::Refusals&)>;
  enum class Kind { Reading, Counting, Writing };

  JobStage(const DatabaseStep& step, std::string description, Kind kind, Job job)
      : ChunkStage(step), description_(std::move(description)), kind_(kind), job_(std::move(job)) {
    if (kind == Kind::Writing) step_.link.database().declare({db::Use::Kind::Script});
  }

  std::string describe() const override { return description_; }
  Effects effects() const override { return {.writes = kind_ != Kind::Reading}; }

  void run(Ports& ports) override {
    const std::shared_ptr<db::Session> session = step_.link.reading_session();
    step_.link.turn(*session);
    while (const std::optional<Batch> gathered = read_waiting(ports)) {
      if (kind_ == Kind::Writing) wait_for_queries(ports, "");
      Chunk chunk = unpack(*gathered);
      db::Refusals refusals{step_.tolerates_errors};
      Answer answer;
      in_turn(*session, [&](const db::Session::Turn& turn) {
        if (kind_ == Kind::Writing) turn.commit();
        answer = job_(*turn, chunk.values, refusals);
        throw_unless_tolerated(ports, chunk, refusals);
      });
      emit_for(ports, std::move(chunk), refusals.errors, answer.owners, answer.added);
    }
  }

 private:
  std::string description_;
  Kind kind_;
  Job job_;
};

}  // namespace

Stream script_for_each_row(Builder& builder, const WritingStep& step, Script script) {
  std::vector<Field> added;
  added.reserve(script.counts.size());
  for (const Script::Count& count : script.counts) added.push_back(count.field);
  return ChunkStage::add(builder, std::make_unique<ScriptStage>(step, std::move(script)), added);
}

Stream job_for_each_row(Builder& builder, const DatabaseStep& step, std::string description, bool writes,
                        const std::vector<Field>& added, RowJob job) {
  Batch none;
  for (const Field& field : added) none.columns.emplace_back(field.type);
  const auto for_all = [none, job = std::move(job)](db::Connection& connection, const Batch& values,
                                                    db::Refusals& refusals) {
    std::vector<Batch> answers{none};
    Selection owners;
    for (size_t row = 0; row < values.rows && !refusals.end_work(); ++row) {
      as_row(row, refusals, [&] {
        owners.insert(owners.end(), answers.emplace_back(job(connection, values.slice(row, 1))).rows, row);
      });
    }
    return JobStage::Answer{owners, concatenate(answers).columns};
  };
  const JobStage::Kind kind = writes ? JobStage::Kind::Writing : JobStage::Kind::Reading;
  return ChunkStage::add(builder, std::make_unique<JobStage>(step, std::move(description), kind, for_all), added);
}

Stream number_from_sequence(Builder& builder, const DatabaseStep& step, db::TableName sequence, const Field& field) {
  std::string description = "number from the sequence " + sequence.table;
  const auto job = [sequence = std::move(sequence)](db::Connection& connection, const Batch& values,
                                                    db::Refusals& /*refusals*/) {
    const std::vector<int64_t> numbers = next_values(connection, sequence, values.rows);
    ColumnBuilder<int64_t> column(values.rows);
    for (size_t row = 0; row < values.rows; ++row) column.set(row, numbers.at(row));
    return JobStage::Answer{RowErrors().survivors(values.rows), {column.finish()}};
  };
  return ChunkStage::add(
      builder, std::make_unique<JobStage>(step, std::move(description), JobStage::Kind::Counting, job), {field});
}

}  // namespace samovar
