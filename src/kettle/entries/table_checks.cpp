#include "connect/database/decoder.hpp"
#include "connect/database/sql_text.hpp"
#include "connect/database/table.hpp"
#include "kettle/entry_table.hpp"

// The entries that look at a table.
namespace samovar::kettle {
namespace {

bool has_table(const EntryTable& options, EntryContext& entry) {
  return table_exists(*connect(entry.job(), options.connection), options.name());
}

struct ColumnsOptions : EntryTable {
  struct Column {
    std::string name;

    static void describe(OptionSet<Column>& set) {
      set.add("name", &Column::name).variables().doc("Name of the column.");
    }
  };

  std::vector<Column> columns;

  static void describe(OptionSet<ColumnsOptions>& set) {
    EntryTable::describe(set);
    set.add("columns", &ColumnsOptions::columns).tag("fields/field").doc("The columns that it must have.");
  }
};

bool has_columns(const ColumnsOptions& options, EntryContext& entry) {
  const auto connection = connect(entry.job(), options.connection);
  const db::Table table = open_table(*connection, options.name());
  std::string missing;
  entry.result.lines.written = 0;
  for (const auto& [name] : options.columns) {
    if (table.find(name, connection->settings())) {
      ++entry.result.lines.written;
    } else {
      missing += (missing.empty() ? "" : ", ") + shown(name);
    }
  }
  if (!missing.empty()) throw invalid("the table {} has no column {}", table.name, missing);
  return true;
}

struct CountOptions : EntryTable {
  enum class Test { Equal, Different, Smaller, SmallerOrEqual, Greater, GreaterOrEqual };

  Test test = Test::Equal;
  int64_t limit = 0;
  std::string sql;
  bool has_sql = false, replaces_variables = false, adds_rows = false, clears_rows = false;

  template <class T>
  static void describe(OptionSet<T>& set) {
    using enum Test;
    EntryTable::describe(set);
    set.add("success_condition", &CountOptions::test,
            {{"rows_count_equal", Equal},
             {"rows_count_different", Different},
             {"rows_count_smaller", Smaller},
             {"rows_count_smaller_equal", SmallerOrEqual},
             {"rows_count_greater", Greater},
             {"rows_count_greater_equal", GreaterOrEqual}})
        .lenient()
        .doc("How the number of rows must compare with the limit.");
    set.add("limit", &CountOptions::limit).tag("limit").tag("rows_count_value").variables().doc("That limit.");
    set.add("is_custom_sql", &CountOptions::has_sql).doc("Counts the rows of a query instead of the table's.");
    set.add("sql", &CountOptions::sql).tag("custom_sql").doc("That query.");
    set.add("replace_variables", &CountOptions::replaces_variables)
        .tag("is_usevars")
        .doc("Replaces the variables in it.");
    set.add("clear_result_rows", &CountOptions::clears_rows).doc("With a query: first drops the result rows.");
    set.add("add_rows_result", &CountOptions::adds_rows).doc("Adds its rows to the result.");
  }

  bool holds(int64_t rows) const {
    return std::array{rows == limit, rows != limit, (rows < limit), rows <= limit, (rows > limit), rows >= limit}.at(
        static_cast<size_t>(test));
  }
};

struct Counted {
  int64_t count = 0;
  ResultRows rows;  // If they are wanted.
};

Counted count_rows(const CountOptions& options, db::Connection& connection, EntryContext& entry) {
  if (!options.has_sql)
    return {
        query_integer(connection, "SELECT count(*) FROM " + open_table(connection, options.name()).name).value_or(0)};
  const db::Settings& settings = connection.settings();
  const db::Statement statement{
      db::bare_statement(options.replaces_variables ? entry.expand(options.sql) : options.sql, settings.product)};
  if (statement.sql.empty()) throw invalid("it has no SQL");
  require_variables_set(statement.sql, settings, options.replaces_variables);
  const db::Columns described = options.adds_rows ? connection.describe(statement) : db::Columns();
  std::shared_ptr<ResultRows::Part> part;
  db::Results results(entry.job().resources().batch_rows, [&](const db::Cells& cells) {
    if (!options.adds_rows) return;
    adapt(results.columns, settings);
    if (!part) part = std::make_shared<ResultRows::Part>(schema_of(results.columns), entry.job().resources());
    part->append(db::Decoder(results.columns, settings).decode(cells));
  });
  results.columns = described;
  connection.run(statement, {1}, results);
  results.flush();
  return {static_cast<int64_t>(results.rows), part ? ResultRows(part) : ResultRows()};
}

bool evaluate(const CountOptions& options, EntryContext& entry) {
  const auto connection = connect(entry.job(), options.connection);
  if (options.has_sql && options.clears_rows) entry.result.rows = {};
  const Counted counted = count_rows(options, *connection, entry);
  entry.result.rows.append(counted.rows);
  entry.result.lines.read = counted.count;
  if (!options.holds(counted.count) && entry.counts_false_checks()) entry.result.errors = 1;
  return options.holds(counted.count);
}

struct WaitOptions : CountOptions {
  int64_t timeout = 0, cycle = 60;
  bool succeeds_anyway = false;

  static void describe(OptionSet<WaitOptions>& set) {
    CountOptions::describe(set);
    set.add("maximum_timeout", &WaitOptions::timeout).variables().doc("Seconds to wait at most. 0 is for ever.");
    set.add("check_cycle_time", &WaitOptions::cycle).variables().doc("Seconds between two looks.");
    set.add("success_on_timeout", &WaitOptions::succeeds_anyway).doc("Is true when the time is up, too.");
  }
};

bool wait(const WaitOptions& options, EntryContext& entry) {
  connect(entry.job(), options.connection);
  if (options.has_sql ? options.sql.empty() : options.name().table.empty())
    throw invalid("it names no table and no query");
  if (options.has_sql && options.clears_rows) entry.result.rows = {};
  const auto is_ready = [&] {
    try {
      const Counted counted = count_rows(options, *connect(entry.job(), options.connection), entry);
      if (options.holds(counted.count)) entry.result.rows.append(counted.rows);
      return options.holds(counted.count);
    } catch (const Error& error) {
      // The table may be what it waits for.
      entry.log(LogLevel::Basic, error.message);
      return false;
    }
  };
  if (entry.wait_until(is_ready, std::chrono::seconds(options.cycle < 1 ? 60 : options.cycle),
                       std::chrono::seconds(options.timeout)) ||
      options.succeeds_anyway)
    return true;
  throw environment("the rows did not come within {} seconds", options.timeout);
}

const Entry table = define_entry("TABLE_EXISTS", has_table).doc("True if a table or view exists.");
const Entry columns =
    define_entry("COLUMNS_EXIST", has_columns).doc("True if a table has all the columns. Otherwise it fails.");
const Entry content =
    define_entry("EVAL_TABLE_CONTENT", evaluate).doc("True if a table or a query has the right number of rows.");
const Entry waiting =
    define_entry("WAIT_FOR_SQL", wait).doc("Waits until a table or a query has the right number of rows.");

}  // namespace
}  // namespace samovar::kettle
