#include "kettle/log_tables.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstdlib>

#include "base/strings.hpp"
#include "connect/database/change.hpp"
#include "connect/database/pool.hpp"
#include "connect/machine.hpp"
#include "data/column_builder.hpp"
#include "document/xml.hpp"
#include "expr/convert.hpp"
#include "expr/functions/random.hpp"
#include "kettle/connections.hpp"
#include "kettle/log_lines.hpp"

namespace samovar::kettle {
namespace {

using Kind = LogTable::Kind;
using Facts = std::map<std::string, Column, std::less<>>;

Column count(uint64_t number) { return constant_column(static_cast<int64_t>(number)); }

void add_lines(Facts& facts, const LineCounts& lines, int64_t errors) {
  facts.insert({{"LINES_READ", count(lines.read)},
                {"LINES_WRITTEN", count(lines.written)},
                {"LINES_UPDATED", count(lines.updated)},
                {"LINES_INPUT", count(lines.input)},
                {"LINES_OUTPUT", count(lines.output)},
                {"LINES_REJECTED", count(lines.rejected)},
                {"ERRORS", count(errors)}});
}

// The end of a run that was stopped is recorded too, so nothing interrupts this connection.
std::shared_ptr<db::Connection> open(const DocumentRun& run, const LogTable& table) {
  return run.resources().connections->take(connection_settings(run, table.connection, *run.variables()),
                                           [] { return false; });
}

const LogTable::Column* key_of(const LogTable& table) {
  return table.kind != Kind::Run           ? nullptr
         : table.find("ID_JOB") != nullptr ? table.find("ID_JOB")
                                           : table.find("ID_BATCH");
}

// With a key, it updates that row.
void write(db::Connection& connection, const LogTable& table, const std::vector<Facts>& rows,
           const LogTable::Column* key = nullptr) {
  if (rows.empty()) return;
  std::vector<Field> fields;
  std::vector<db::Assignment> assignments;
  std::vector<Batch> batches(rows.size(), Batch{1});
  for (const auto& [id, field] : table.columns) {
    assignments.push_back({field.name, fields.size()});
    fields.push_back(field);
    for (size_t row = 0; row < rows.size(); ++row)
      batches[row].columns.push_back(rows[row].contains(id) ? rows[row].at(id) : Column(field.type));
  }
  const db::Target target(connection, table.name, Schema(fields));
  const ColumnIndex place = key == nullptr ? 0 : key - table.columns.data();
  db::Change change = key == nullptr
                          ? db::Change::insert(target, assignments)
                          : db::Change::update(target, assignments, {{key->field.name, db::Test::Equal, place}}, false);
  db::Refusals refusals;
  connection.begin();
  change.apply(connection, concatenate(batches), RowErrors().survivors(rows.size()), refusals);
  if (refusals.end_work()) throw invalid("{}", refusals.errors.all().front().message);
  connection.commit();
}

// Leaves a transaction open that keeps others from taking the same number.
int64_t next_batch(db::Connection& connection, const LogTable& table, const std::string& key) {
  const db::Settings& settings = connection.settings();
  if (const std::string sequence = settings.option("SEQUENCE_FOR_BATCH_ID"); !sequence.empty())
    return next_values(connection, {table.name.schema, sequence}, 1).at(0);
  if (const std::string sql = settings.option("AUTOINCREMENT_SQL_FOR_BATCH_ID"); !sql.empty()) {
    connection.execute(sql);
    return query_integer(connection, std::string(connection.dialect().last_key)).value_or(0);
  }
  using enum db::Product;
  const db::Target target(connection, table.name, {});
  const db::Product product = settings.product;
  if (product == MySql) query_integer(connection, "SELECT GET_LOCK('samovar_batch_id', 600)");
  connection.begin();
  if (product == PostgreSql || product == Oracle || product == Db2)
    connection.execute(fmt::format("LOCK TABLE {} IN EXCLUSIVE MODE", target.table.name));
  if (product == Redshift) connection.execute("LOCK TABLE " + target.table.name);
  const char* hint = product == SqlServer ? " WITH (TABLOCKX, HOLDLOCK)" : "";
  return query_integer(connection,
                       fmt::format("SELECT MAX({}) FROM {}{}", target.quoted_column(key), target.table.name, hint))
             .value_or(0) +
         1;
}

std::optional<Date> date_in(const db::Rows& rows, ColumnIndex column, const ValueSettings& settings) {
  if (rows.batch.rows == 0 || rows.batch.columns[column].is_null(0)) return std::nullopt;
  return evaluate_constant(convert(constant(rows.batch.columns[column].constant_of(0)), Type::Date, {}, settings))
      .view<Date>()[0];
}

// `source` names a connection, a table and a column.
std::optional<Date> latest_date(const DocumentRun& run, const XmlElement& source) {
  const auto connection = connect(run, source.text_at("connection"));
  const std::string sql =
      run.variables()->expand(fmt::format("SELECT MAX({}) FROM {}", source.text_at("field"), source.text_at("table")));
  return date_in(query(*connection, sql), 0, run.resources().values);
}

std::string last_lines(const std::string& text, int64_t most) {
  size_t start = text.size();
  for (int64_t lines = 0; lines <= most && start != std::string::npos && start > 0; ++lines)
    start = text.rfind('\n', start - 1);
  return most <= 0 || start == std::string::npos ? text : text.substr(start + 1);
}

void remove_old_rows(db::Connection& connection, const LogTable& table) {
  const LogTable::Column* date = table.find("LOGDATE") != nullptr ? table.find("LOGDATE") : table.find("LOG_DATE");
  if (table.days_kept < 1e-6 || date == nullptr) return;
  const db::Target target(connection, table.name, {});
  const Date limit{current_time().millis - static_cast<int64_t>(std::min(table.days_kept, 1e5) * millis_per_day)};
  execute(connection,
          fmt::format("DELETE FROM {} WHERE {} < ?", target.table.name, target.quoted_column(date->field.name)),
          db::Rows().with(constant_column(limit)));
}

Error about(const LogTable& table, const DocumentRun& run) {
  Error error = current_error().at({.document = run.document().path});
  error.message = fmt::format("the log table {}: {}", shown(table.name.table), error.message);
  return error;
}

}  // namespace

RunRecord::RunRecord(DocumentRun& run) : run_(run), tables_(log_tables(run)), dependency_date_(run.start_time()) {
  if (const DocumentRun* job = run.parent_job();
      job != nullptr && is_yes(job->document().root.text_at("pass_batchid"))) {
    run.passed_batch_id = run.is_job() ? job->batch_id : job->passed_batch_id;
  }
  if (!tables_.empty() || run.is_job()) run.channel = evaluate_constant(fn::random_uuid(4)).view<Text>()[0].view();
  if (tables_.empty() || tables_.front().kind != Kind::Run) return;
  try {
    start(tables_.front());
  } catch (const Error&) {
    throw about(tables_.front(), run);
  }
}

void RunRecord::start(const LogTable& table) {
  const auto connection = open(run_, table);
  find_range(*connection, table);
  const LogTable::Column* key = key_of(table);
  if (key != nullptr) run_.batch_id = next_batch(*connection, table, key->field.name);
  if (run_.is_job() && run_.passed_batch_id <= 0) run_.passed_batch_id = run_.batch_id;
  write(*connection, table, {facts_of_run(table, "start", {})});
}

// From the end of the last run that succeeded.
void RunRecord::find_range(db::Connection& connection, const LogTable& table) {
  const db::Target target(connection, table.name, {});
  std::vector<std::string> names;
  for (const char* id : {"ENDDATE", "ERRORS", "STATUS", run_.is_job() ? "JOBNAME" : "TRANSNAME", "LOGDATE"}) {
    if (table.find(id) == nullptr) return;
    names.push_back(target.quoted_column(table.find(id)->field.name));
  }
  const std::string dependency =
      table.find("DEPDATE") == nullptr ? names[0] : target.quoted_column(table.find("DEPDATE")->field.name);
  const std::string sql =
      fmt::format("SELECT {0}, {5} FROM {6} WHERE {1} = 0 AND {2} = 'end' AND {3} = ? ORDER BY {4} DESC, {0} DESC{7}",
                  names[0], names[1], names[2], names[3], names[4], dependency, target.table.name,
                  connection.dialect().has_limit ? " LIMIT 1" : "");
  const db::Rows last = query(connection, sql, db::Rows().with(constant_text(run_.name())), 1);
  run_.last_end = date_in(last, 0, run_.resources().values);
  if (!run_.is_job()) follow_data(date_in(last, 1, run_.resources().values));
}

// The range may end with the newest row of a table, and starts over when a table that it depends on has changed.
void RunRecord::follow_data(std::optional<Date> last_dependency) {
  const XmlElement& root = run_.document().root;
  const auto millis = [&](std::string_view tag) {
    return static_cast<int64_t>(std::strtod(root.text_at(tag).c_str(), nullptr) * 1000);
  };
  if (!root.text_at("info/maxdate/connection").empty() && !root.text_at("info/maxdate/table").empty() &&
      !root.text_at("info/maxdate/field").empty()) {
    if (const auto latest = latest_date(run_, *root.find("info/maxdate")))
      run_.range_end = {latest->millis + millis("info/maxdate/offset")};
  }
  for (const XmlElement* dependency : root.all("info/dependencies/dependency")) {
    const std::optional<Date> latest = latest_date(run_, *dependency);
    if (!latest) throw invalid("the table {} that it depends on has no date", shown(dependency->text_at("table")));
    if (latest > last_dependency) run_.last_end.reset();
    last_dependency = std::max(latest, last_dependency);
    dependency_date_ = *last_dependency;
  }
  const int64_t longest = millis("info/maxdate/maxdiff");
  if (longest > 0 && run_.last_end) run_.range_end = std::min(run_.range_end, {run_.last_end->millis + longest});
}

Facts RunRecord::facts_of_run(const LogTable& table, std::string_view status, const Result& result,
                              const std::vector<Error>& errors) const {
  const Column name = constant_text(run_.name()), now = constant_column(current_time());
  std::string upper(status);
  std::ranges::transform(upper, upper.begin(), [](char letter) { return static_cast<char>(letter - 'a' + 'A'); });
  std::string text = run_.log_text() == nullptr ? "" : last_lines(run_.log_text()->text(), table.most_lines);
  // Whoever started the run may not have logged them yet.
  for (const Error& error : errors) {
    if (text.find(error.describe().substr(0, error.describe().find('\n'))) == std::string::npos)
      text += log_lines(LogLevel::Error, run_.name(), error.describe());
  }
  Facts facts{{"ID_BATCH", count(run_.batch_id)},
              {"ID_JOB", count(run_.batch_id)},
              {"CHANNEL_ID", constant_text(run_.channel)},
              {"TRANSNAME", name},
              {"JOBNAME", name},
              {"LOGDATE", now},
              {"LOG_DATE", now}};
  if (table.kind != Kind::Run) return facts;
  facts.insert({{"STATUS", constant_text(status)},
                {"STARTDATE", constant_column(run_.last_end.value_or(earliest_range_start))},
                {"ENDDATE", constant_column(run_.range_end)},
                {"DEPDATE", constant_column(dependency_date_)},
                {"REPLAYDATE", constant_column(run_.start_time())},
                {"LOG_FIELD", constant_text(text + "\n" + upper + "\n")},
                {"EXECUTING_SERVER", constant_text(host_name())},
                {"EXECUTING_USER", constant_text(run_.variables()->get("user.name"))},
                {"CLIENT", constant_text("SAMOVAR")}});
  add_lines(facts, result.lines, result.errors);
  return facts;
}

std::vector<Facts> RunRecord::facts_of_parts(const LogTable& table, const std::vector<StepCounts>& steps,
                                             const std::vector<EntryCounts>& entries,
                                             const std::vector<Error>& errors) const {
  const DocumentRun* root = &run_;
  while (root->caller() != nullptr) root = root->caller();
  std::vector<Facts> rows;
  const auto add = [&](const char* type, const std::string& name, const DocumentRun* parent) -> Facts& {
    Facts& facts = rows.emplace_back(facts_of_run(table, "", {}));
    const Column text = constant_text(name);
    facts.insert({{"LOGGING_OBJECT_TYPE", constant_text(type)},
                  {"OBJECT_NAME", text},
                  {"STEPNAME", text},
                  {"JOBENTRYNAME", text},
                  {"ROOT_CHANNEL_ID", constant_text(root->channel)}});
    if (parent != nullptr) facts["PARENT_CHANNEL_ID"] = constant_text(parent->channel);
    return facts;
  };
  for (const StepCounts& step : steps) {
    Facts& facts = add("STEP", step.name, &run_);
    facts.insert({{"STEP_COPY", count(step.copy)},
                  {"OBJECT_COPY", constant_text(std::to_string(step.copy))},
                  {"SEQ_NR", count(1)},
                  {"INPUT_BUFFER_ROWS", count(0)},
                  {"OUTPUT_BUFFER_ROWS", count(0)}});
    const auto of = [](uint64_t lines) { return static_cast<int64_t>(lines); };
    add_lines(facts,
              {of(step.input), of(step.output), of(step.read), of(step.written), of(step.updated), of(step.rejected)},
              std::ranges::count_if(errors, [&](const Error& error) { return error.place.step == step.name; }));
  }
  for (const EntryCounts& entry : entries) {
    if (entry.runs == 0) continue;
    Facts& facts = add("JOBENTRY", entry.name, &run_);
    facts.insert({{"RESULT", constant_column(entry.is_true)},
                  {"NR_RESULT_ROWS", count(entry.result_rows)},
                  {"NR_RESULT_FILES", count(entry.result_files)},
                  {"COPY_NR", count(0)}});
    add_lines(facts, entry.lines, entry.errors);
  }
  // The channel of a part is that of its run with another end.
  for (size_t i = 0; i < rows.size(); ++i)
    rows[i]["CHANNEL_ID"] = constant_text(fmt::format("{}{:06x}", run_.channel.substr(0, 30), i));
  if (table.kind == Kind::Channels)
    add(run_.is_job() ? "JOB" : "TRANS", run_.name(), run_.caller())["FILENAME"] = constant_text(run_.document().path);
  return rows;
}

std::vector<Facts> RunRecord::facts_of_metrics(const LogTable& table) const {
  std::vector<Facts> rows;
  for (const auto& [type, time] : {std::pair{"START", run_.start_time()}, {"STOP", current_time()}}) {
    rows.emplace_back(facts_of_run(table, "", {}))
        .insert({{"METRICS_DATE", constant_column(time)},
                 {"METRICS_CODE", constant_text("METRIC_TRANSFORMATION_EXECUTION")},
                 {"METRICS_DESCRIPTION", constant_text("Execute a transformation")},
                 {"METRICS_TYPE", constant_text(type)}});
  }
  return rows;
}

std::jthread RunRecord::keep_current(std::function<LineCounts()> lines) const {
  if (tables_.empty() || key_of(tables_.front()) == nullptr || tables_.front().interval <= 0) return {};
  return std::jthread([this, lines = std::move(lines)](const std::stop_token& stop) {
    const LogTable& table = tables_.front();
    const std::chrono::seconds interval(std::min<int64_t>(table.interval, INT32_MAX));
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    while (!never.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
      try {
        const auto connection = run_.resources().connections->take(
            connection_settings(run_, table.connection, *run_.variables()), [stop] { return stop.stop_requested(); });
        write(*connection, table, {facts_of_run(table, "running", {.lines = lines()})}, key_of(table));
      } catch (const std::exception&) {
        // The row is written again at the end, and a failure then counts.
        run_.resources().log.write(LogLevel::Basic, run_.name(), about(table, run_).describe());
      }
    }
  });
}

void RunRecord::finish(Result& result, const std::vector<StepCounts>& steps, const std::vector<EntryCounts>& entries,
                       std::vector<Error>& errors) {
  const bool was_stopped = run_.is_job() ? run_.stop_token().stop_requested() : !errors.empty();
  for (const LogTable& table : tables_) {
    try {
      const auto connection = open(run_, table);
      write(*connection, table,
            table.kind == Kind::Run ? std::vector{facts_of_run(table, was_stopped ? "stop" : "end", result, errors)}
            : table.kind == Kind::Metrics ? facts_of_metrics(table)
                                          : facts_of_parts(table, steps, entries, errors),
            key_of(table));
      remove_old_rows(*connection, table);
    } catch (const Error&) {
      if (table.kind == Kind::Metrics) {
        run_.resources().log.write(LogLevel::Basic, run_.name(), about(table, run_).describe());
        continue;
      }
      run_.resources().log.write(LogLevel::Error, run_.name(), errors.emplace_back(about(table, run_)).describe());
      ++result.errors;
      result.is_true = false;
    }
  }
}

}  // namespace samovar::kettle
