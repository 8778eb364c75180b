#include "base/strings.hpp"
#include "expr/convert.hpp"
#include "kettle/database_step.hpp"
#include "operators/database/insert.hpp"

// Table output loads in bulk anyway, so these need no client program and no pipe.
namespace samovar::kettle {
namespace {

struct Mapping {
  enum class Form { Usual, AsText, Day, WithTime };

  std::string column;
  InputField field;
  Form form = Form::Usual;

  static void describe(OptionSet<Mapping>& set) {
    set.add("column", &Mapping::column).tag("stream_name").required().doc("Column of the table.");
    set.add("field", &Mapping::field).tag("field_name").tag("stream_name").doc("Field that fills it.");
    set.add("form", &Mapping::form, {{"DATETIME", Form::WithTime}, {"PASS THROUGH", Form::AsText}, {"DATE", Form::Day}})
        .tag("date_mask")
        .tag("field_format_ok")
        .lenient()
        .doc("A date goes with its time, as its mask spells it, or as a day.");
  }
};

struct LoaderOptions : TableOptions {
  std::vector<Mapping> mappings;

  template <class T>
  static void describe(OptionSet<T>& set) {
    TableOptions::describe(set);
    set.add("fields", &LoaderOptions::mappings).tag("mapping").doc("The fields to load, and their columns.");
  }
};

struct PostgreSqlOptions : LoaderOptions {
  std::string action, database;

  static void describe(OptionSet<PostgreSqlOptions>& set) {
    LoaderOptions::describe(set);
    set.add("load_action", &PostgreSqlOptions::action).variables().doc("TRUNCATE replaces the table's rows.");
    set.add("database", &PostgreSqlOptions::database)
        .tag("dbname_override")
        .variables()
        .doc("Another database of the same server.");
  }
};

struct MySqlOptions : LoaderOptions {
  bool replaces = false, ignores = false, is_local = false;
  std::string block_rows;

  static void describe(OptionSet<MySqlOptions>& set) {
    LoaderOptions::describe(set);
    set.add("replace", &MySqlOptions::replaces).doc("A row replaces one with the same unique key.");
    set.add("ignore", &MySqlOptions::ignores)
        .doc("Skips such a row, and lets the server alter values that do not fit.");
    set.add("local", &MySqlOptions::is_local).doc("Skips such a row too, as LOAD DATA LOCAL does.");
    set.add("bulk_size", &MySqlOptions::block_rows)
        .variables()
        .doc("After a failure, whole blocks of this many rows stay.");
  }
};

struct OracleOptions : LoaderOptions {
  enum class Action { Append, Insert, Replace };

  Action action = Action::Append;
  std::string method, database, block_rows, most_errors;
  FilePath bad_file;
  bool fails_on_warning = false;

  static void describe(OptionSet<OracleOptions>& set) {
    using enum Action;
    LoaderOptions::describe(set);
    set.add("load_action", &OracleOptions::action,
            {{"APPEND", Append}, {"INSERT", Insert}, {"REPLACE", Replace}, {"TRUNCATE", Replace}})
        .doc("INSERT needs an empty table. The last two replace the table's rows, if any come.");
    set.add("load_method", &OracleOptions::method).doc("MANUAL, which only writes files for sqlldr, is not supported.");
    set.add("database", &OracleOptions::database)
        .tag("dbname_override")
        .variables()
        .doc("A TNS name or host:port/service, in place of the connection's database.");
    set.add("commit", &OracleOptions::block_rows)
        .variables()
        .doc("After a failure, whole blocks of this many rows stay.");
    set.add("errors", &OracleOptions::most_errors).variables().doc("How many rows Oracle may refuse, by default 50.");
    set.add("bad_file", &OracleOptions::bad_file).doc("File for those rows, by default load0.bad.");
    set.add("fail_on_warning", &OracleOptions::fails_on_warning).doc("Fails at the first of them.");
  }
};

void load(const LoaderOptions& options, StepContext& step, db::Settings settings, uint64_t block_rows,
          Insertion insertion, bool is_for_oracle = false) {
  // The server reads each value from text.
  settings.sends_untyped = true;
  settings.has_booleans = !is_for_oracle;
  settings.values.empty_is_null = false;
  WritingStep writer{
      {.link = {step.run(), std::move(settings)}, .input = step.input()}, options.table_name(), block_rows};
  const Fields fields = step.fields();
  for (const auto& [column, field, form] : writer.input.has_no_rows ? std::vector<Mapping>() : options.mappings) {
    Operand value = require(fields, field);
    if (is_temporal(value.field.type) && form == Mapping::Form::AsText) value = as_text(fields, value);
    const bool is_day = is_for_oracle ? value.field.type == Type::Date && form != Mapping::Form::WithTime
                                      : is_temporal(value.field.type) && form == Mapping::Form::Day;
    if (is_day) value = as_type(fields, value, Type::Date);
    value.field.format.precision = is_day ? 1 : -1;
    insertion.assignments.push_back({column, writer.values.add(value)});
  }
  step.emit(insert_rows(step, writer, std::move(insertion)));
}

void bind_postgresql(const PostgreSqlOptions& options, StepContext& step) {
  db::Settings settings = link_to(step, options).settings();
  if (!trimmed(options.database).empty()) settings.set_database(std::string(trimmed(options.database)));
  load(options, step, settings, 0, {.refills = equals_ignoring_case(options.action, "truncate")});
}

void bind_mysql(const MySqlOptions& options, StepContext& step) {
  using enum db::Duplicates;
  const db::Duplicates duplicates = options.replaces   ? Replace
                                    : options.ignores  ? IgnoreAnyFault
                                    : options.is_local ? Skip
                                                       : Refuse;
  load(options, step, link_to(step, options).settings(),
       std::max<int64_t>(0, parse_integer(options.block_rows).value_or(0)), {.duplicates = duplicates});
}

void bind_oracle(const OracleOptions& options, StepContext& step) {
  constexpr int64_t usual_errors = 50, usual_block_rows = 100'000;
  if (options.method == "MANUAL")
    throw unsupported("only writing files for sqlldr is not supported").at({.option = "load_method"});
  db::Settings settings = link_to(step, options).settings();
  if (!trimmed(options.database).empty()) {
    settings.database = trimmed(options.database);
    settings.jdbc_url = "jdbc:oracle:thin:@" + settings.database;
  }
  load(options, step, settings, std::max<int64_t>(0, parse_integer(options.block_rows).value_or(usual_block_rows)),
       {.refills = options.action == OracleOptions::Action::Replace,
        .ignores_errors = !options.fails_on_warning,
        .needs_rows_to_refill = true,
        .needs_empty_table = options.action == OracleOptions::Action::Insert,
        .most_ignored = static_cast<uint64_t>(parse_integer(options.most_errors).value_or(usual_errors)),
        .bad_file = step.path(options.bad_file.text.empty() ? FilePath{"load0.bad"} : options.bad_file)},
       true);
}

const Step oracle = define_step("OraBulkLoader", bind_oracle)
                        .stateless()
                        .doc("Inserts rows into a table of Oracle, without sqlldr. Never run against Oracle.");
const Step postgresql =
    define_step("PGBulkLoader", bind_postgresql).stateless().doc("Loads rows into a table of PostgreSQL.");
const Step mysql = define_step("MySQLBulkLoader", bind_mysql).stateless().doc("Loads rows into a table of MySQL.");

}  // namespace
}  // namespace samovar::kettle
