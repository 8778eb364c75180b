#include "base/strings.hpp"
#include "connect/database/table.hpp"
#include "kettle/entry_table.hpp"
#include "kettle/name_stamp.hpp"

// The entries in which a database server reads or writes a file.
namespace samovar::kettle {
namespace {

// The server reads escapes such as \t in the text.
std::string clause(std::string_view words, const std::string& text) {
  if (text.empty()) return "";
  return fmt::format(" {} '{}'", words, text == "\\" ? "\\\\" : replace_all(text, "'", "''"));
}

std::string column_list(const db::Settings& settings, const std::string& list) {
  std::vector<std::string> names = split(list, ",");
  for (std::string& name : names) name = quoted(settings, trimmed(name));
  return join(names, ", ");
}

struct FileOptions : EntryTable {
  FilePath file;
  std::string separator, enclosure, line_end, columns;
  bool adds_result = false;

  template <class T>
  static void describe(OptionSet<T>& set) {
    EntryTable::describe(set);
    set.add("filename", &FileOptions::file).required().doc("The file, as the server sees it.");
    set.add("separator", &FileOptions::separator)
        .tag("separator")
        .tag("fieldterminator")
        .variables()
        .doc("Between two values.");
    set.add("line_end", &FileOptions::line_end).tag("lineterminated").variables().doc("After each row.");
    set.add("add_to_result", &FileOptions::adds_result)
        .tag("addfiletoresult")
        .doc("Adds the file to the result files.");
  }

  // A drive letter may be right on the server.
  std::string server_path(const EntryContext& entry) const {
    const bool is_of_windows = file.text.size() > 2 && (file.text[1] == ':' || file.text.starts_with("\\\\"));
    return is_of_windows ? replace_all(file.text, "\\", "/") : entry.path(file);
  }
};

std::shared_ptr<db::Connection> connect_to(db::Product product, const EntryTable& options, const EntryContext& entry) {
  auto connection = connect(entry.job(), options.connection);
  if (connection->settings().product != product)
    throw invalid("the connection \"{}\" is to another kind of database", options.connection);
  return connection;
}

struct LoadOptions : FileOptions {
  std::string escape, line_start;
  int64_t skipped_lines = 0, priority = 0;
  bool replaces = false, is_local = false;

  static void describe(OptionSet<LoadOptions>& set) {
    FileOptions::describe(set);
    set.add("local", &LoadOptions::is_local).tag("localinfile").doc("The file is on this machine.");
    set.add("enclosure", &LoadOptions::enclosure).tag("enclosed").variables().doc("Around a value.");
    set.add("escape", &LoadOptions::escape).tag("escaped").variables().doc("Before a special character.");
    set.add("line_start", &LoadOptions::line_start).tag("linestarted").variables().doc("Before each row.");
    set.add("skip_lines", &LoadOptions::skipped_lines).tag("ignorelines").variables().doc("Lines to skip at the top.");
    set.add("columns", &LoadOptions::columns)
        .tag("listattribut")
        .variables()
        .doc("The columns, with commas. Unset is all.");
    set.add("replace", &LoadOptions::replaces)
        .tag("replacedata")
        .doc("A row replaces one with the same unique key. Otherwise it is skipped.");
    set.add("priority", &LoadOptions::priority).tag("prorityvalue").doc("1 is LOW_PRIORITY, and 2 CONCURRENT.");
  }
};

bool load_mysql(const LoadOptions& options, EntryContext& entry) {
  const auto connection = connect_to(db::Product::MySql, options, entry);
  const db::Settings& settings = connection->settings();
  const std::string path = options.is_local ? entry.path(options.file) : options.server_path(entry);
  const std::string fields = clause("TERMINATED BY", options.separator) + clause("ENCLOSED BY", options.enclosure) +
                             clause("ESCAPED BY", options.escape);
  const std::string lines = clause("STARTING BY", options.line_start) + clause("TERMINATED BY", options.line_end);
  std::string sql = fmt::format("LOAD DATA {}{}INFILE {} {} INTO TABLE {}",
                                options.priority == 1   ? "LOW_PRIORITY "
                                : options.priority == 2 ? "CONCURRENT "
                                                        : "",
                                options.is_local ? "LOCAL " : "", string_literal(settings, path),
                                options.replaces ? "REPLACE" : "IGNORE", open_table(*connection, options.name()).name);
  if (!fields.empty()) sql += " FIELDS" + fields;
  if (!lines.empty()) sql += " LINES" + lines;
  if (options.skipped_lines > 0) sql += fmt::format(" IGNORE {} LINES", options.skipped_lines);
  if (!options.columns.empty()) sql += " (" + column_list(settings, options.columns) + ")";
  connection->begin();
  options.is_local ? connection->load_file(sql, *entry.files().open(path))
                   : static_cast<void>(connection->execute(sql));
  if (const db::Rows warnings = query(*connection, "SHOW WARNINGS LIMIT 1"); warnings.batch.rows > 0) {
    entry.log(LogLevel::Minimal, "The server skipped or altered rows. The first: " + warnings.text(0, 2));
  }
  connection->commit();
  if (options.adds_result) entry.add_file(path);
  return true;
}

struct UnloadOptions : FileOptions {
  enum class IfExists { AddTime, DoNothing, Fail, Try };

  int64_t limit = 0, kind = -1;
  bool is_urgent = false, encloses_only_text = false;
  IfExists if_exists = IfExists::Try;

  static void describe(OptionSet<UnloadOptions>& set) {
    using enum IfExists;
    FileOptions::describe(set);
    set.add("enclosure", &UnloadOptions::enclosure).tag("enclosed").variables().doc("Around a value.");
    set.add("enclose_only_text", &UnloadOptions::encloses_only_text)
        .tag("optionenclosed")
        .doc("Numbers get no enclosure.");
    set.add("columns", &UnloadOptions::columns)
        .tag("listcolumn")
        .variables()
        .doc("The columns, with commas. Unset is all.");
    set.add("limit", &UnloadOptions::limit).tag("limitlines").variables().doc("The most rows. 0 is no limit.");
    set.add("high_priority", &UnloadOptions::is_urgent).tag("highpriority").doc("Goes before waiting writers.");
    set.add("kind", &UnloadOptions::kind).tag("outdumpvalue").doc("0 is OUTFILE, and anything else DUMPFILE.");
    set.add("if_exists", &UnloadOptions::if_exists, {{"0", AddTime}, {"1", DoNothing}, {"2", Fail}, {"-1", Try}})
        .tag("iffileexists")
        .lenient()
        .doc("If the file is there: 0 adds the time to the name, 1 does nothing, 2 fails.");
  }
};

bool unload_mysql(const UnloadOptions& options, EntryContext& entry) {
  std::string path = options.server_path(entry);
  if (entry.files().exists(path)) {
    if (options.if_exists == UnloadOptions::IfExists::DoNothing) return true;
    if (options.if_exists != UnloadOptions::IfExists::AddTime) throw environment("the file \"{}\" exists", path);
    const bool has_extension = path.size() > 4 && path[path.size() - 4] == '.';
    path.insert(path.size() - (has_extension ? 4 : 0),
                date_text(current_time(), "_yyyyMMdd_HHmmssSSS", entry.settings()));
  }
  const auto connection = connect_to(db::Product::MySql, options, entry);
  const db::Settings& settings = connection->settings();
  const std::string fields =
      clause("TERMINATED BY", options.separator) +
      clause(options.encloses_only_text ? "OPTIONALLY ENCLOSED BY" : "ENCLOSED BY", options.enclosure);
  const std::string layout =
      (fields.empty() ? "" : " FIELDS" + fields) + clause("LINES TERMINATED BY", options.line_end);
  connection->execute(fmt::format(
      "SELECT {}{} INTO {} {}{} FROM {}{} LOCK IN SHARE MODE", options.is_urgent ? "HIGH_PRIORITY " : "",
      options.columns.empty() ? "*" : column_list(settings, options.columns),
      options.kind == 0 ? "OUTFILE" : "DUMPFILE", string_literal(settings, path), options.kind == 0 ? layout : "",
      open_table(*connection, options.name()).name, options.limit > 0 ? fmt::format(" LIMIT {}", options.limit) : ""));
  if (options.adds_result) entry.add_file(path);
  return true;
}

struct SqlServerOptions : FileOptions {
  std::string file_type, code_page, own_code_page, format_file, order_by, direction, error_file;
  int64_t first_row = 0, last_row = 0, most_errors = 0, batch_size = 0, rows_per_batch = 0;
  bool fires = false, checks = false, keeps_nulls = false, keeps_identity = false, locks = false, adds_time = false,
       truncates = false;

  static void describe(OptionSet<SqlServerOptions>& set) {
    using T = SqlServerOptions;
    FileOptions::describe(set);
    set.add("datafiletype", &T::file_type).doc("char, widechar, native or widenative.");
    set.add("codepage", &T::code_page).doc("ACP, OEM, RAW, or Specific for the next option.");
    set.add("specificcodepage", &T::own_code_page).variables().doc("Number of the code page.");
    set.add("formatfilename", &T::format_file).variables().doc("FORMATFILE.");
    set.add("firetriggers", &T::fires).doc("FIRE_TRIGGERS.");
    set.add("checkconstraints", &T::checks).doc("CHECK_CONSTRAINTS.");
    set.add("keepnulls", &T::keeps_nulls).doc("KEEPNULLS.");
    set.add("keepidentity", &T::keeps_identity).doc("KEEPIDENTITY.");
    set.add("tablock", &T::locks).doc("TABLOCK.");
    set.add("startfile", &T::first_row).doc("FIRSTROW.");
    set.add("endfile", &T::last_row).doc("LASTROW.");
    set.add("orderby", &T::order_by).doc("The columns that the file is sorted by.");
    set.add("orderdirection", &T::direction).doc("Asc or Desc.");
    set.add("errorfilename", &T::error_file).variables().doc("ERRORFILE.");
    set.add("adddatetime", &T::adds_time).doc("Adds the time to that file's name.");
    set.add("maxerrors", &T::most_errors).doc("MAXERRORS.");
    set.add("batchsize", &T::batch_size).doc("BATCHSIZE.");
    set.add("rowsperbatch", &T::rows_per_batch).doc("ROWS_PER_BATCH.");
    set.add("truncate", &T::truncates).doc("Replaces the table's rows.");
  }
};

bool load_sql_server(const SqlServerOptions& options, EntryContext& entry) {
  const auto connection = connect_to(db::Product::SqlServer, options, entry);
  const db::Settings& settings = connection->settings();
  const std::string stamp = options.adds_time && !options.error_file.empty()
                                ? date_text(current_time(), "_yyyyMMdd_HHmmss", entry.settings())
                                : "";
  std::vector<std::string> parts;
  for (const auto& [name, text] :
       {std::pair{"DATAFILETYPE", options.file_type.empty() ? "char" : options.file_type},
        {"FIELDTERMINATOR", options.file_type.ends_with("native") ? "" : options.separator},
        {"ROWTERMINATOR", options.line_end},
        {"CODEPAGE", options.code_page == "Specific" ? options.own_code_page : options.code_page},
        {"FORMATFILE", options.format_file},
        {"ERRORFILE", options.error_file + stamp}}) {
    if (!text.empty()) parts.push_back(fmt::format("{} = {}", name, string_literal(settings, text)));
  }
  for (const auto& [name, number] : {std::pair{"FIRSTROW", options.first_row},
                                     {"LASTROW", options.last_row},
                                     {"MAXERRORS", options.most_errors},
                                     {"BATCHSIZE", options.batch_size},
                                     {"ROWS_PER_BATCH", options.rows_per_batch}}) {
    if (number > 0) parts.push_back(fmt::format("{} = {}", name, number));
  }
  for (const auto& [name, is_on] : {std::pair{"FIRE_TRIGGERS", options.fires},
                                    {"CHECK_CONSTRAINTS", options.checks},
                                    {"KEEPNULLS", options.keeps_nulls},
                                    {"KEEPIDENTITY", options.keeps_identity},
                                    {"TABLOCK", options.locks}}) {
    if (is_on) parts.emplace_back(name);
  }
  if (!options.order_by.empty()) parts.push_back(fmt::format("ORDER ({} {})", options.order_by, options.direction));
  const std::string path = options.server_path(entry), table = open_table(*connection, options.name()).name;
  if (options.truncates) {
    connection->begin();
    truncate_table(*connection, options.name());
  }
  connection->execute(
      fmt::format("BULK INSERT {} FROM {} WITH ({})", table, string_literal(settings, path), join(parts, ", ")));
  connection->commit();
  if (options.adds_result) entry.add_file(path);
  return true;
}

const Entry load = define_entry("MYSQL_BULK_LOAD", load_mysql).doc("Loads a file into a table of MySQL.");
const Entry unload = define_entry("MYSQL_BULK_FILE", unload_mysql).doc("Has a MySQL server write a table to a file.");
const Entry sql_server =
    define_entry("MSSQL_BULK_LOAD", load_sql_server).doc("Has SQL Server load a file into a table.");

}  // namespace
}  // namespace samovar::kettle
