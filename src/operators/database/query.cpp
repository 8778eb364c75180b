#include "operators/database/query.hpp"

#include <algorithm>

#include "connect/database/decoder.hpp"
#include "connect/database/queries.hpp"
#include "connect/database/sql_text.hpp"
#include "data/column_builder.hpp"
#include "data/spool.hpp"

namespace samovar {
namespace {

// Rows of a result. Making them is work for the pool.
struct Piece {
  Selection owners;
  std::function<Batch()> rows;
};
using Receiver = std::function<void(Piece)>;

// Takes rows from a database and gives them on: at once, or when the session is free again.
class Fetch {
 public:
  Fetch(std::shared_ptr<const db::Decoder> decoder, RunContext& run, bool spools, Receiver receiver)
      : results(run.batch_rows, [this](db::Cells cells) { take(std::move(cells)); }),
        decoder_(std::move(decoder)),
        receiver_(std::move(receiver)) {
    results.columns = decoder_->columns();
    std::vector<Type> types = decoder_->fields().storage_types();
    types.push_back(Type::Integer);
    if (spools) spool_ = std::make_shared<Spool>(RowLayout(types), run.memory, run.spill_folder);
  }

  void drain() {
    results.flush();
    for (size_t i = 0; spool_ && i < spool_->size(); ++i) {
      Batch batch = spool_->take(i);
      Selection owners(batch.rows);
      for (size_t row = 0; row < batch.rows; ++row) owners[row] = batch.columns.back().view<int64_t>()[row];
      batch.columns.pop_back();
      receiver_({std::move(owners), [batch] { return batch; }});
    }
  }

  db::Results results;
  std::function<void()> on_rows = [] {};

 private:
  void take(db::Cells cells) {
    on_rows();
    if (!spool_) {
      auto shared = std::make_shared<db::Cells>(std::move(cells));
      return receiver_({shared->owners, [shared, decoder = decoder_] { return decoder->decode(*shared); }});
    }
    Batch batch = decoder_->decode(cells);
    ColumnBuilder<int64_t> owners(batch.rows);
    for (size_t row = 0; row < batch.rows; ++row) owners.set(row, cells.owners[row]);
    batch.columns.push_back(owners.finish());
    spool_->append(batch);
  }

  std::shared_ptr<const db::Decoder> decoder_;
  Receiver receiver_;
  std::shared_ptr<Spool> spool_;
};

void emit_piece(Ports& ports, Piece piece) {
  ports.counters().input += piece.owners.size();
  ports.emit_later([rows = std::move(piece.rows)](Output& output) { output.ports[0] = rows(); });
}

db::Columns describe(db::Connection& connection, const db::Statement& statement) {
  db::Columns columns;
  if (auto refusal = attempt(connection, [&] { columns = connection.describe(statement); })) throw *std::move(refusal);
  return columns;
}

// A procedure tells its columns only by running, so what it does meanwhile is rolled back.
db::Columns try_out(const Link& link, db::Statement statement) {
  if (!link.databases.may_write) throw unsupported("the fields of this SQL are known only when it runs");
  Batch nulls{1};
  for (const db::Parameter& parameter : statement.parameters) nulls.columns.emplace_back(parameter.type);
  statement.limit = 1;
  db::Results results;
  const std::shared_ptr<db::Session> session = link.database().shared_session()->split(false);
  const db::Session::Turn turn = link.turn(*session);
  turn->begin();
  turn->run(statement, nulls, results);
  adapt(results.columns, link.settings());
  return results.columns;
}

using SharedDecoder = std::shared_ptr<const db::Decoder>;

SharedDecoder decoder_for(db::Columns columns, const Link& link, const std::optional<Schema>& fields = {}) {
  if (columns.empty()) throw invalid("connection \"{}\": the SQL gives no rows; it is no query", link.settings().name);
  return fields ? std::make_shared<db::Decoder>(std::move(columns), *fields, link.settings())
                : std::make_shared<db::Decoder>(std::move(columns), link.settings());
}

// How a statement's rows are read. Where the document gives the fields, the table need not exist before the rows flow.
class Shape {
 public:
  explicit Shape(Schema fields) : fields_(std::move(fields)) {}
  explicit Shape(SharedDecoder decoder) : fields_(decoder->fields()), decoder_(std::move(decoder)) {}

  const Schema& fields() const { return fields_; }

  const SharedDecoder& decoder(const Link& link, db::Session& session, const db::Statement& statement) {
    if (decoder_) return decoder_;
    db::Columns columns = statement.sql.empty() ? db::Columns() : describe(*link.turn(session), statement);
    if (columns.empty()) columns.resize(fields_.size());
    return decoder_ = decoder_for(std::move(columns), link, fields_);
  }

 private:
  Schema fields_;
  SharedDecoder decoder_;
};

std::string text_of(const Link& link, const Query& query) {
  std::string sql = db::bare_statement(query.sql, link.settings().product);
  if (sql.empty()) throw invalid("it has no SQL");
  return sql;
}

// A query that streams keeps its locks while it waits for the steps after it, perhaps for a writer.
bool may_block_writers(const Link& link, std::string_view sql) {
  const db::Database& database = link.database();
  if (database.is_transactional()) return true;
  if (link.settings().product == db::Product::Sqlite) return database.is_written();
  return link.settings().product != db::Product::PostgreSql && database.writers_of(sql) > 0;
}

class ReadQuery final : public Stage {
 public:
  ReadQuery(const Link& link, db::Statement statement, Shape shape, int phase)
      : link_(link),
        statement_(std::move(statement)),
        shape_(std::move(shape)),
        has_started_(link.database().declare_first_query(statement_.sql, phase).has_started) {}

  std::string describe() const override { return "query " + link_.settings().name; }

  void run(Ports& ports) override {
    const bool is_shared = may_block_writers(link_, statement_.sql);
    const auto session = is_shared ? link_.database().shared_session() : link_.database().own_session();
    Fetch fetch(shape_.decoder(link_, *session, statement_), ports.run(), is_shared,
                [&](Piece piece) { emit_piece(ports, std::move(piece)); });
    fetch.on_rows = [&] {
      has_started_ = true;
      ports.throw_if_cancelled();
    };
    link_.turn(*session)->run(statement_, {1}, fetch.results);
    has_started_ = true;
    fetch.drain();
  }

 private:
  Link link_;
  db::Statement statement_;
  Shape shape_;
  std::atomic<bool>& has_started_;
};

class Replay final : public Stage {
 public:
  explicit Replay(std::unique_ptr<Spool> spool) : spool_(std::move(spool)) {}
  std::string describe() const override { return "give the rows of a procedure"; }
  void run(Ports& ports) override {
    for (size_t i = 0; spool_ && i < spool_->size(); ++i) {
      Batch batch = spool_->take(i);
      ports.counters().input += batch.rows;
      ports.emit(std::move(batch));
    }
  }

 private:
  std::unique_ptr<Spool> spool_;
};

// For SQL that tells its columns only by running. It runs once, now.
Stream rows_of_procedure(Builder& builder, const Link& link, const db::Statement& statement) {
  if (!link.databases.may_write) throw unsupported("the fields of this SQL are known only when it runs");
  std::shared_ptr<const db::Decoder> decoder;
  std::unique_ptr<Spool> spool;
  const auto make_decoder = [&](db::Columns columns) {
    adapt(columns, link.settings());
    decoder = decoder_for(std::move(columns), link);
    spool = std::make_unique<Spool>(RowLayout(schema_of(decoder->columns()).storage_types()), builder.run().memory,
                                    builder.run().spill_folder);
  };
  db::Results results(builder.run().batch_rows, [&](const db::Cells& cells) {
    if (!decoder) make_decoder(results.columns);
    if (results.columns.size() != decoder->columns().size()) throw invalid("the SQL gives several results");
    spool->append(decoder->decode(cells));
  });
  link.binding_turn()->run(statement, {1}, results);
  results.flush();
  if (!decoder) make_decoder(results.columns);
  return builder.add(std::make_unique<Replay>(std::move(spool)), {}, schema_of(decoder->columns()));
}

class QueryForRows final : public ChunkStage {
 public:
  enum class Source { Document, Rows, ChangedRows };

  QueryForRows(const DatabaseStep& step, db::Statement statement, Shape shape, QueryRuns runs, Source source)
      : ChunkStage(step), statement_(std::move(statement)), shape_(std::move(shape)), runs_(runs), source_(source) {
    step_.link.database().declare({db::Use::Kind::Read, read()});
  }

  std::string describe() const override { return "query " + step_.link.settings().name + " with the input's values"; }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    const std::vector<ColumnSet> none(1);
    ChunkStage::prune(joins() ? wanted : none, needed);
  }

  void run(Ports& ports) override {
    session_ = step_.link.reading_session();
    if (runs_ == QueryRuns::OnceForAllRows) return run_once(ports);
    for_each_chunk(ports, read(), [&](const Chunk& chunk) { run_for(ports, chunk); });
  }

 private:
  const SharedDecoder& decoder() { return shape_.decoder(step_.link, *session_, statement_); }
  bool joins() const { return runs_ >= QueryRuns::InnerJoin; }
  std::string read() const { return source_ == Source::Document ? statement_.sql : ""; }
  bool is_shared() const { return session_ == step_.link.database().shared_session(); }

  void run_once(Ports& ports) {
    Batch parameters{1};
    const size_t width = step_.values.fields.size(), marks = statement_.parameters.size();
    size_t given = 0;
    while (const std::optional<Batch> gathered = read_waiting(ports)) {
      const Batch values = unpack(*gathered).values;
      for (size_t i = 0; i < values.rows * width && given + i < marks; ++i)
        parameters.columns.push_back(values.columns[i % width].constant_of(i / width));
      given += values.rows * width;
    }
    if (given == 0) throw invalid("no row came with the parameters of the query");
    if (given != marks) throw invalid("the SQL has {} ? for {} values", marks, given);
    Fetch fetch(decoder(), ports.run(), is_shared(), [&](Piece piece) { emit_piece(ports, std::move(piece)); });
    in_turn(*session_, [&](const db::Session::Turn& turn) { turn->run(statement_, parameters, fetch.results); });
    fetch.drain();
  }

  void run_for(Ports& ports, const Chunk& chunk) {
    db::Refusals refusals{step_.tolerates_errors};
    next_row_ = 0;
    has_results_.assign(chunk.input.rows, false);
    Fetch fetch(decoder(), ports.run(), is_shared(),
                [&](Piece piece) { pass_on(ports, chunk, refusals, std::move(piece), false); });
    in_turn(*session_, [&](const db::Session::Turn& turn) {
      if (source_ == Source::Document) run_each(*turn, statement_, chunk.values, fetch.results, refusals);
      for (size_t row = 0; source_ != Source::Document && row < chunk.values.rows && !refusals.end_work(); ++row) {
        run_text(*turn, chunk.values, row, fetch.results, refusals);
      }
      throw_unless_tolerated(ports, chunk, refusals);
    });
    fetch.drain();
    pass_on(ports, chunk, refusals, {{}, [none = decoder()] { return none->decode({}); }}, true);
  }

  void run_text(db::Connection& connection, const Batch& values, size_t row, db::Results& results,
                db::Refusals& refusals) {
    const std::string_view sql = values.columns[0].view<Text>()[row].view();
    if (source_ == Source::Rows || !last_results_ || sql != last_sql_) {
      db::Results own;
      db::Refusals refusal{refusals.are_tolerated};
      last_results_.reset();
      run_each(connection, {.sql = std::string(sql), .limit = statement_.limit}, {1}, own, refusal);
      const size_t width = own.columns.size(), expected = results.columns.size();
      if (refusal.errors.empty() && width != expected)
        refusal.errors.add(0, fmt::format("the query gives {} columns, and the template {}", width, expected));
      refusals.add(refusal, Selection{static_cast<RowIndex>(row)});
      if (refusal.errors.empty()) last_results_ = std::move(own.cells);
      last_sql_ = sql;
    }
    for (size_t i = 0; last_results_ && i < last_results_->spans.size(); ++i) {
      const auto [offset, size] = last_results_->spans[i];
      size == db::Cells::null ? results.cells.add_null()
                              : results.cells.add({last_results_->bytes->data() + offset, size});
      if ((i + 1) % results.columns.size() == 0) results.end_row();
    }
    results.end_run(0);
  }

  // Also accounts for the input's rows before the piece's last, or for all if it `is_last`.
  void pass_on(Ports& ports, const Chunk& chunk, const db::Refusals& refusals, Piece piece, bool is_last) {
    ports.counters().input += piece.owners.size();
    for (const RowIndex owner : piece.owners) has_results_[chunk.good[owner]] = true;
    const size_t first = next_row_, end = is_last ? chunk.input.rows : chunk.good[piece.owners.back()] + 1;
    RowErrors errors;
    const auto add_error = [&](size_t row, const RowError& error) {
      if (row < first || row >= end) return;
      errors.add(row - first, error.message, error.field);
      has_results_[row] = true;
    };
    for (const RowError& error : chunk.errors.all()) add_error(error.row, error);
    for (const RowError& error : refusals.errors.all()) add_error(chunk.good[error.row], error);
    Selection left, right;
    const auto add_misses_before = [&](size_t row) {
      for (; next_row_ < row; ++next_row_) {
        if (runs_ < QueryRuns::OuterJoin || has_results_[next_row_]) continue;
        left.push_back(next_row_);
        right.push_back(no_row);
      }
    };
    for (size_t i = 0; i < piece.owners.size(); ++i) {
      add_misses_before(chunk.good[piece.owners[i]]);
      left.push_back(chunk.good[piece.owners[i]]);
      right.push_back(i);
    }
    add_misses_before(end);
    if (left.empty() && first >= end) return;
    // A piece needs a subject even if it only goes on with the row of the piece before.
    Batch subject = first < end ? chunk.input.slice(first, end - first) : chunk.input.slice(end - 1, 1);
    ports.emit_later(
        [this, input = chunk.input, rows = std::move(piece.rows), left, right, subject, errors](Output& output) {
          output.subject = subject;
          output.errors = errors;
          Batch& batch = output.ports[0] = joins() ? input.select(left) : rows();
          for (const Column& column : joins() ? rows().columns : std::vector<Column>())
            batch.columns.push_back(gather(column, right));
          if (runs_ == QueryRuns::MarkedJoin) batch.columns.push_back(gather(constant_column(true), right));
        });
  }

  db::Statement statement_;
  Shape shape_;
  QueryRuns runs_;
  Source source_;
  std::shared_ptr<db::Session> session_;
  size_t next_row_ = 0;
  std::vector<bool> has_results_;
  std::string last_sql_;
  std::optional<db::Cells> last_results_;
};

Shape shape_of(const Link& link, const db::Statement& statement, const Query& query) {
  if (query.fields) return Shape(*query.fields);
  db::Columns columns = describe(*link.binding_turn(), statement);
  return Shape(decoder_for(columns.empty() ? try_out(link, statement) : std::move(columns), link));
}

Stream add_query(Builder& builder, const DatabaseStep& step, const db::Statement& statement, const Query& query,
                 QueryRuns runs, QueryForRows::Source source) {
  const Shape shape = shape_of(step.link, statement, query);
  auto stage = std::make_unique<QueryForRows>(step, statement, shape, runs, source);
  if (runs < QueryRuns::InnerJoin) return ChunkStage::add_with(builder, std::move(stage), shape.fields());
  std::vector<Field> added(shape.fields().begin(), shape.fields().end());
  if (runs == QueryRuns::MarkedJoin) added.push_back({"found", Type::Boolean});
  return ChunkStage::add(builder, std::move(stage), added);
}

}  // namespace

Stream query_rows(Builder& builder, const Link& link, const Query& query) {
  const db::Statement statement{.sql = text_of(link, query), .limit = query.limit};
  db::Columns columns = query.fields ? db::Columns() : describe(*link.binding_turn(), statement);
  if (!query.fields && columns.empty()) return rows_of_procedure(builder, link, statement);
  const Shape shape = query.fields ? Shape(*query.fields) : Shape(decoder_for(std::move(columns), link));
  return builder.add(std::make_unique<ReadQuery>(link, statement, shape, builder.record().phase), {}, shape.fields());
}

Schema fields_of_query(const DatabaseStep& step, const Query& query) {
  return shape_of(step.link, {text_of(step.link, query), parameters_for(step.values.schema(), step.link.settings())},
                  query)
      .fields();
}

Stream query_with(Builder& builder, const DatabaseStep& step, const Query& query, QueryRuns runs) {
  db::Statement statement{.sql = text_of(step.link, query), .limit = query.limit, .is_reused = true};
  const db::Parameters of_row = parameters_for(step.values.schema(), step.link.settings());
  const size_t marks = db::count_placeholders(statement.sql, step.link.settings().product);
  statement.parameters = of_row;
  for (size_t i = of_row.size(); runs == QueryRuns::OnceForAllRows && !of_row.empty() && i < marks; ++i)
    statement.parameters.push_back(of_row[i % of_row.size()]);
  return add_query(builder, step, statement, query, runs, QueryForRows::Source::Document);
}

Stream query_from_rows(Builder& builder, const DatabaseStep& step, const Query& shape, QueryRuns runs,
                       bool reuses_results) {
  return add_query(builder, step, {.sql = shape.fields ? "" : text_of(step.link, shape), .limit = shape.limit}, shape,
                   runs, reuses_results ? QueryForRows::Source::ChangedRows : QueryForRows::Source::Rows);
}

}  // namespace samovar
