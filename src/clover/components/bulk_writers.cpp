#include <algorithm>

#include "base/strings.hpp"
#include "clover/table_writing.hpp"
#include "operators/database/insert.hpp"

// The writers that ran a vendor's loader. These insert through the driver, so the loader's own settings do not apply.
namespace samovar::clover {
namespace {

using db::Product;

struct Options : ColumnOptions {
  std::string connection, user, password, host, port, database, owner, table, mode, parameters, file, command;
  int64_t most_errors = 0, skipped = 0, most_records = 0;
  bool replaces = false;

  static void describe(OptionSet<Options>& set) {
    ColumnOptions::describe(set);
    set.add("dbConnection", &Options::connection).doc("Id of a database connection, instead of the next five.");
    set.add("username", &Options::user).tag("username").tag("userName").doc("Name of the user.");
    set.add("password", &Options::password).doc("The user's password.");
    set.add("host", &Options::host).tag("host").tag("hostname").tag("serverName").doc("The server.");
    set.add("port", &Options::port).doc("Its port.");
    set.add("database", &Options::database)
        .tag("database")
        .tag("tnsname")
        .doc("The database. For Oracle, DB2 and Informix it may also be an ODBC data source.");
    set.add("owner", &Options::owner).doc("Schema of the table.");
    set.add("table", &Options::table).tag("table").tag("dbTable").tag("view").doc("Name of the table.");
    set.add("mode", &Options::mode).tag("append").tag("loadMode").doc("replace and truncate replace the table's rows.");
    set.add("replace", &Options::replaces)
        .doc("For MySQL: a record replaces a row with the same unique key. Otherwise it is skipped.");
    set.add("maxErrors", &Options::most_errors).doc("How many records the database may refuse.");
    set.add("parameters", &Options::parameters)
        .doc("Pairs of name=value. Those that choose the server, the columns or what duplicates do count.");
    set.add("ignoreRows", &Options::skipped).tag("ignoreRows").tag("recordSkip").doc("Not supported.");
    set.add("recordCount", &Options::most_records).doc("Not supported.");
    set.add("fileURL", &Options::file).doc("Not supported without an input edge. Connect a reader instead.");
    set.add("command", &Options::command)
        .tag("command")
        .tag("control")
        .tag("commandURL")
        .doc("A script for the loader. Not supported.");
  }

  // A name alone stands for true.
  std::string parameter(std::string_view name) const {
    for (const std::string& pair : split(replace_all(replace_all(parameters, "\n", ";"), "|", ";"), ";")) {
      const size_t sign = std::min(pair.find('='), pair.size());
      if (equals_ignoring_case(trimmed(pair.substr(0, sign)), name))
        return sign == pair.size() ? "true" : replace_all(trimmed(pair.substr(sign + 1)), "\"", "");
    }
    return "";
  }
};

void check_support(const Options& options, const NodeContext& node) {
  if (node.inputs().empty()) throw unsupported("loading a file is not supported").at({.option = "fileURL"});
  if (!options.command.empty()) throw unsupported("a script for the loader is not supported").at({.option = "command"});
  if (options.skipped > 0 || options.most_records > 0)
    throw unsupported("loading only some of the records is not supported").at({.option = "ignoreRows"});
  for (const char* name : {"firstRow", "lastRow", "rowcount", "formatFile", "keepIdentityValues", "trustedConnection",
                           "identityoverride", "generatedoverride", "usedefaults"}) {
    if (!options.parameter(name).empty())
      throw unsupported("the parameter {} is not supported", name).at({.option = "parameters"});
  }
}

template <Product Kind>
void bind(const Options& options, NodeContext& node) {
  check_support(options, node);
  const auto either = [&](const std::string& own, std::string_view parameter) {
    return own.empty() ? options.parameter(parameter) : own;
  };
  db::Settings settings{node.id(),
                        Kind,
                        {},
                        either(options.host, "serverName"),
                        either(options.port, "port"),
                        options.database,
                        either(options.user, "userName"),
                        either(options.password, "password")};
  settings.sends_untyped = true;
  const Link link = options.connection.empty() ? link_with(node, loader_settings(node.graph(), settings))
                                               : link_to(node, options.connection);
  const int64_t most_errors = parse_integer(options.parameter("maxErrors")).value_or(options.most_errors);
  WritingStep writer{{.link = link, .input = node.input().stream, .tolerates_errors = most_errors != 0},
                     table_name(options.table, Kind)};
  if (!options.owner.empty()) writer.table.schema = options.owner;

  ColumnOptions columns = options;
  if (columns.columns.empty()) columns.columns = replace_all(options.parameter("columns"), ",", ";");
  Insertion insertion{columns.assignments(node, writer.values)};
  // A loader fills the columns in their order.
  insertion.is_by_position = columns.map.empty() && columns.columns.empty() && Kind != Product::Oracle;
  insertion.refills = equals_ignoring_case(options.mode, "replace") || equals_ignoring_case(options.mode, "truncate");
  if (Kind == Product::MySql)
    insertion.duplicates =
        options.replaces || is_yes(options.parameter("replace")) ? db::Duplicates::Replace : db::Duplicates::Skip;
  handle_rejects(node, insert_rows(node, writer, std::move(insertion)), {most_errors});
}

template <Product Kind>
ComponentType writer(std::string_view id, std::string_view description) {
  return define_component(id, bind<Kind>).ports(1, 1).doc(description);
}

const Component mysql = writer<Product::MySql>("MYSQL_DATA_WRITER", "Loads records into a table of MySQL.");
const Component postgresql =
    writer<Product::PostgreSql>("POSTGRESQL_DATA_WRITER", "Loads records into a table of PostgreSQL.");
const Component sql_server = writer<Product::SqlServer>(
    "MS_SQL_DATA_WRITER", "Inserts records into a table of SQL Server. Never run against SQL Server.");
const Component oracle =
    writer<Product::Oracle>("ORACLE_DATA_WRITER", "Inserts records into a table of Oracle. Never run against Oracle.");
const Component db2 =
    writer<Product::Db2>("DB2_DATA_WRITER", "Inserts records into a table of DB2. Never run against DB2.");
const Component informix = writer<Product::Informix>(
    "INFORMIX_DATA_WRITER", "Inserts records into a table of Informix. Never run against Informix.");

}  // namespace
}  // namespace samovar::clover
