#include "connect/database/design.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "connect/database/queries.hpp"
#include "connect/database/table.hpp"

namespace samovar::db {
namespace {

using enum Product;
constexpr int unlimited = 9'999'999;

bool is_postgresql(Product product) { return product == PostgreSql || product == Redshift; }

std::string text_type(Product product, int length) {
  const std::string sized = fmt::format("VARCHAR({})", length);
  switch (product) {
    case PostgreSql:
      return length < 1 || length >= unlimited ? "TEXT" : sized;
    case MySql:
      if (length < 2) return length == 1 ? "CHAR(1)" : "TINYTEXT";
      return length < 256 ? sized : length < 65'536 ? "TEXT" : length < unlimited ? "MEDIUMTEXT" : "LONGTEXT";
    case Sqlite:
      return "TEXT";
    case SqlServer:
      return length < 1 ? "VARCHAR(100)" : length < 8000 ? sized : "TEXT";
    case Oracle:
      return length == 1 ? "CHAR(1)" : length > 2000 ? "CLOB" : fmt::format("VARCHAR2({})", length < 1 ? 2000 : length);
    case Hive:
      return "STRING";
    case H2:
    case Snowflake:
      return length < 1 || length >= unlimited ? "VARCHAR" : sized;
    default:
      return length < 1 || length > 32'000 ? "VARCHAR(32000)" : sized;
  }
}

std::string number_type(Product product, Type type, int length, int precision) {
  const std::string digits = precision > 0 ? fmt::format("{}, {}", length, precision) : std::to_string(length);
  if (product == Sqlite) return precision != 0 || length < 0 || length > 18 ? "NUMERIC" : "INTEGER";
  if (product == Oracle) return type == Type::Integer ? "INTEGER" : length > 0 ? "NUMBER(" + digits + ")" : "NUMBER";
  if (is_postgresql(product)) {
    if (length < 1) return "DOUBLE PRECISION";
    if (precision > 0 || length > 18)
      return fmt::format("NUMERIC({}, {})", length + std::max(precision, 0), std::max(precision, 0));
    return length > 9 ? "BIGINT" : length < 5 ? "SMALLINT" : "INTEGER";
  }
  if (precision == 0 && length <= 18) return length > 9 ? "BIGINT" : "INT";
  const bool is_exact = precision == 0 || (product == MySql ? length > 15 : precision > 0 && length > 0);
  return is_exact ? "DECIMAL(" + digits + ")" : product == SqlServer ? "FLOAT(53)" : "DOUBLE";
}

std::string usual_type(const Settings& settings, const Field& field) {
  const Product product = settings.product;
  if (is_numeric(field.type)) return number_type(product, field.type, field.format.length, field.format.precision);
  if (field.type == Type::Boolean) {
    return !settings.has_booleans || product == Sqlite || product == Oracle ? "CHAR(1)"
           : product == SqlServer                                           ? "BIT"
                                                                            : "BOOLEAN";
  }
  if (is_temporal(field.type)) {
    if (product == Oracle && field.type == Type::Date) return "DATE";
    if (product == Informix) return "DATETIME YEAR TO FRACTION(5)";
    return product == MySql || product == Sqlite || product == SqlServer || product == Sybase ? "DATETIME"
                                                                                              : "TIMESTAMP";
  }
  if (field.type != Type::Binary) return text_type(product, field.format.length);
  return is_postgresql(product)                    ? "BYTEA"
         : product == MySql                        ? "LONGBLOB"
         : product == SqlServer                    ? "VARBINARY(MAX)"
         : product == Hive || product == Snowflake ? "BINARY"
         : product == Vertica                      ? "LONG VARBINARY"
                                                   : "BLOB";
}

std::string lossless_number_type(Product product, const Field& field) {
  const int length = field.format.length, precision = field.format.precision;
  if (field.type == Type::Integer) return product == Sqlite ? "INTEGER" : product == Oracle ? "NUMBER(38)" : "BIGINT";
  if (product == Sqlite) return field.type == Type::Number ? "REAL" : "DECIMAL_TEXT";
  if (length > 0 && precision >= 0 && precision <= length) return fmt::format("DECIMAL({}, {})", length, precision);
  if (field.type == Type::Number) return product == Hive ? "DOUBLE" : "DOUBLE PRECISION";
  // Oracle's NUMERIC has no fraction.
  if (product == PostgreSql || product == Oracle) return product == Oracle ? "NUMBER" : "NUMERIC";
  return product == MySql                          ? "DECIMAL(65, 30)"
         : product == Db2 || product == H2         ? "DECFLOAT"
         : product == Derby || product == Informix ? "DECIMAL(31, 12)"
                                                   : "DECIMAL(38, 12)";
}

std::string lossless_type(const Settings& settings, Field field, bool is_indexed) {
  const Product product = settings.product;
  if (is_numeric(field.type)) return lossless_number_type(product, field);
  if (is_temporal(field.type)) {
    if (product == Sqlite && field.type == Type::Date) return "DATETIME";
    if (product == Informix) return usual_type(settings, field);
    if (product == Sybase) return "BIGDATETIME";
    return product == MySql ? "DATETIME(6)" : product == SqlServer ? "DATETIME2" : "TIMESTAMP";
  }
  if (field.type == Type::Boolean && settings.has_booleans && product == Sqlite) return "BOOLEAN";
  if (field.type != Type::String) return usual_type(settings, field);
  int& length = field.format.length;
  if (length < 1) length = is_indexed && product != PostgreSql ? 255 : unlimited;
  if (product == SqlServer) return length > 4000 ? "NVARCHAR(MAX)" : fmt::format("NVARCHAR({})", length);
  // MySQL's sizes of TEXT are in bytes.
  return text_type(product, product == MySql && length >= 256 ? std::min(length, unlimited) * 4 : length);
}

std::string key_type(Product product, bool is_generated) {
  if (product == Sqlite) return "INTEGER PRIMARY KEY";
  const std::string type = product == Oracle ? "INTEGER" : "BIGINT";
  if (!is_generated) return type + " NOT NULL PRIMARY KEY";
  if (product == MySql) return "BIGINT AUTO_INCREMENT NOT NULL PRIMARY KEY";
  if (product == SqlServer || product == Redshift) return "BIGINT IDENTITY(0, 1) PRIMARY KEY";
  return product == PostgreSql ? "BIGSERIAL PRIMARY KEY"
                               : type + " GENERATED BY DEFAULT AS IDENTITY (START WITH 0) PRIMARY KEY";
}

std::string type_in(const Settings& settings, const TableDesign& design, const Field& field, TypeChoice choice) {
  if (field.name == design.key_column) return key_type(settings.product, design.generates_key);
  if (choice == TypeChoice::AsKettle) return usual_type(settings, field);
  return lossless_type(settings, field, std::ranges::count(design.lookup_columns, field.name) > 0);
}

std::string alterations(const Settings& settings, const Table& table, const TableDesign& design) {
  const Product product = settings.product;
  std::string sql;
  for (const Field& field : design.columns) {
    const std::string name = quoted(settings, field.name),
                      type = type_in(settings, design, field, TypeChoice::Lossless);
    const std::optional<size_t> found = table.find(field.name, settings);
    if (!found) {
      sql += fmt::format("ALTER TABLE {} ADD {} {};\n", table.name, name, type);
      continue;
    }
    const Field& column = table.columns[*found].field;
    const bool is_short = field.type == Type::String && column.type == Type::String && column.format.length > 0 &&
                          column.format.length < field.format.length;
    if (!is_short || product == Sqlite) continue;
    // These statements give the whole definition anew.
    if (product == MySql || product == SqlServer)
      sql += "-- Add the column's NOT NULL, default or collation, if it has them.\n";
    const bool modifies = product == MySql || product == Oracle;
    sql += fmt::format("ALTER TABLE {} {} {} {}{};\n", table.name, modifies ? "MODIFY" : "ALTER COLUMN",
                       always_quoted(settings, column.name), modifies || product == SqlServer ? "" : "SET DATA TYPE ",
                       type);
  }
  return sql;
}

}  // namespace

void TableDesign::add(const std::string& column, Field field) {
  if (std::ranges::any_of(columns, [&](const Field& known) { return equals_ignoring_case(known.name, column); }))
    return;
  field.name = column;
  columns.push_back(std::move(field));
}

std::string create_table_sql(const Settings& settings, const std::string& table, const TableDesign& design,
                             TypeChoice choice) {
  std::string sql = "CREATE TABLE " + table + "\n(\n";
  for (const Field& field : design.columns) {
    sql += fmt::format("{} {} {}\n", &field == design.columns.data() ? ' ' : ',', quoted(settings, field.name),
                       type_in(settings, design, field, choice));
  }
  return sql + ")\n";
}

std::string sql_to_fit(Connection& connection, const TableDesign& design) {
  const Settings& settings = connection.settings();
  if (const std::optional<Table> table = find_table(connection, design.name))
    return alterations(settings, *table, design);
  const std::string name = quoted(settings, design.name);
  std::string sql = create_table_sql(settings, name, design, TypeChoice::Lossless) + ";\n";
  std::vector<std::string> columns;
  for (const std::string& column : design.lookup_columns) {
    if (std::ranges::count(columns, quoted(settings, column)) == 0) columns.push_back(quoted(settings, column));
  }
  if (!columns.empty() && settings.product != Redshift && settings.product != Hive) {
    sql += fmt::format("CREATE INDEX {} ON {} ({});\n", quoted(settings, "idx_" + design.name.table + "_lookup"), name,
                       join(columns, ", "));
  }
  if (design.sequence.empty()) return sql;
  return fmt::format("{}CREATE SEQUENCE {}{};\n", sql, settings.product == PostgreSql ? "IF NOT EXISTS " : "",
                     quoted(settings, TableName{design.name.schema, design.sequence}));
}

}  // namespace samovar::db
