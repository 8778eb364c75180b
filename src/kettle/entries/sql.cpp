#include "kettle/connections.hpp"
#include "kettle/entry.hpp"

// The entries that change a database, and the check that it can be reached.
namespace samovar::kettle {
namespace {

// This entry alone spells its switches T and F.
enum class Switch { Off, On };

struct ScriptOptions {
  std::string connection, sql;
  FilePath file;
  Switch replaces_variables = Switch::Off, is_in_file = Switch::Off, is_one_statement = Switch::Off;

  static void describe(OptionSet<ScriptOptions>& set) {
    const Choices<Switch> words{{"F", Switch::Off}, {"T", Switch::On}};
    set.add("connection", &ScriptOptions::connection).required().doc("Name of the database connection.");
    set.add("sql", &ScriptOptions::sql).doc("Statements, with semicolons between them. Each one commits.");
    set.add("replace_variables", &ScriptOptions::replaces_variables, words)
        .tag("useVariableSubstitution")
        .lenient()
        .doc("Replaces the variables in the text.");
    set.add("from_file", &ScriptOptions::is_in_file, words)
        .tag("sqlfromfile")
        .lenient()
        .doc("Takes the text from a file.");
    set.add("file", &ScriptOptions::file).tag("sqlfilename").doc("That file.");
    set.add("single_statement", &ScriptOptions::is_one_statement, words)
        .tag("sendOneStatement")
        .lenient()
        .doc("Sends the text whole, without splitting it at semicolons.");
  }
};

bool run_sql(const ScriptOptions& options, EntryContext& entry) {
  std::string sql = options.is_in_file == Switch::On
                        ? read_script(entry.files(), entry.path(options.file), entry.settings())
                        : options.sql;
  if (options.replaces_variables == Switch::On) sql = entry.expand(sql);
  const auto connection = connect(entry.job(), options.connection);
  require_variables_set(sql, connection->settings(), options.replaces_variables == Switch::On);
  run_script(*connection, sql, options.is_one_statement == Switch::On);
  return entry.result.errors == 0;
}

struct TruncateOptions {
  struct Table {
    std::string schema, name;

    static void describe(OptionSet<Table>& set) {
      set.add("name", &Table::name).variables().doc("Name of the table.");
      set.add("schema", &Table::schema).tag("schemaname").variables().doc("Its schema.");
    }
  };

  std::string connection;
  bool from_rows = false;
  std::vector<Table> tables;

  static void describe(OptionSet<TruncateOptions>& set) {
    set.add("connection", &TruncateOptions::connection).required().doc("Name of the database connection.");
    set.add("from_rows", &TruncateOptions::from_rows)
        .tag("arg_from_previous")
        .doc("Each result row names a table, and then its schema.");
    set.add("tables", &TruncateOptions::tables).tag("fields/field").doc("The tables to empty, in order.");
  }
};

bool truncate_tables(const TruncateOptions& options, EntryContext& entry) {
  std::vector<TruncateOptions::Table> tables =
      options.from_rows ? std::vector<TruncateOptions::Table>() : options.tables;
  entry.result.rows.for_each([&](const ResultRow& row) {
    if (options.from_rows)
      tables.push_back({row.schema.size() > 1 ? row.text(1, entry.settings()) : "", row.text(0, entry.settings())});
    return options.from_rows;
  });
  if (options.from_rows && tables.empty()) return true;
  const auto connection = connect(entry.job(), options.connection);
  entry.result.lines.deleted = 0;
  for (const auto& [schema, name] : tables) {
    if (name.empty()) continue;
    truncate_table(*connection, {schema, name});
    ++entry.result.lines.deleted;
  }
  return true;
}

struct CheckOptions {
  struct Line {
    enum class Unit { Millisecond = 1, Second = 1000, Minute = 60'000, Hour = 3'600'000 };

    std::string connection;
    int64_t time = 0;
    Unit unit = Unit::Millisecond;

    static void describe(OptionSet<Line>& set) {
      using enum Unit;
      set.add("name", &Line::connection).doc("Name of the database connection.");
      set.add("hold", &Line::time).tag("waitfor").variables().doc("How long to keep it open.");
      set.add("unit", &Line::unit,
              {{"millisecond", Millisecond}, {"second", Second}, {"minute", Minute}, {"hour", Hour}})
          .tag("waittime")
          .lenient()
          .doc("Unit of that time.");
    }
  };

  std::vector<Line> lines;

  static void describe(OptionSet<CheckOptions>& set) {
    set.add("connections", &CheckOptions::lines).tag("connections/connection").doc("The connections to try.");
  }
};

bool check_connections(const CheckOptions& options, EntryContext& entry) {
  bool are_all_open = true;
  for (const auto& [name, time, unit] : options.lines) {
    try {
      const auto connection = db::Connection::open(connection_settings(entry.job(), name, *entry.job().variables()));
      if (time > 0) entry.sleep(std::chrono::milliseconds(std::min<int64_t>(time, INT32_MAX) * static_cast<int>(unit)));
    } catch (const Error& error) {
      entry.fail(error);
      are_all_open = false;
    }
  }
  return are_all_open;
}

const Entry sql = define_entry("SQL", run_sql).doc("Runs a script of SQL.");
const Entry truncation =
    define_entry("TRUNCATE_TABLES", truncate_tables).doc("Empties tables, and stops at the first that it cannot.");
const Entry check =
    define_entry("CHECK_DB_CONNECTIONS", check_connections).doc("True if all the connections can be opened.");

}  // namespace
}  // namespace samovar::kettle
