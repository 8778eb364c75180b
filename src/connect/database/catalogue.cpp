#include "connect/database/catalogue.hpp"

#include <array>

#include "connect/database/queries.hpp"
#include "data/column_builder.hpp"

namespace samovar::db {
namespace {

// Gives the columns s, for the schema, and n. Empty where there are no such objects.
std::string source_of(const Settings& settings, ObjectKind kind) {
  using Sources = std::array<std::string_view, 6>;  // In the order of ObjectKind.
  static constexpr std::string_view
      tables = "table_schema s, table_name n FROM information_schema.tables WHERE table_type = 'BASE TABLE'",
      views = "table_schema s, table_name n FROM information_schema.tables WHERE table_type = 'VIEW'",
      routines = "routine_schema s, routine_name n FROM information_schema.routines",
      schemas = "'' s, schema_name n FROM information_schema.schemata";
  static constexpr Sources postgresql{"'' s, current_database() n", schemas, tables, views, routines},
      mysql{schemas, "", tables, views, routines},
      sqlite{"", "", "'' s, name n FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite!_%' ESCAPE '!'",
             "'' s, name n FROM sqlite_master WHERE type = 'view'"},
      sql_server{"'' s, name n FROM sys.databases",
                 schemas,
                 tables,
                 views,
                 routines,
                 "SCHEMA_NAME(schema_id) s, name n FROM sys.synonyms"},
      oracle{"",
             "'' s, username n FROM all_users",
             "owner s, table_name n FROM all_tables",
             "owner s, view_name n FROM all_views",
             "owner s, object_name n FROM all_objects WHERE object_type IN ('PROCEDURE', 'FUNCTION')",
             "owner s, synonym_name n FROM all_synonyms"};
  using enum Product;
  const Product product = settings.product;
  if (product == Db2 || product == Hive)
    throw unsupported("connection \"{}\": listing the objects of its database is not supported", settings.name);
  const Sources& sources = product == MySql       ? mysql
                           : product == Sqlite    ? sqlite
                           : product == SqlServer ? sql_server
                           : product == Oracle    ? oracle
                                                  : postgresql;
  return std::string(sources.at(static_cast<size_t>(kind)));
}

}  // namespace

std::vector<TableName> list_objects(Connection& connection, ObjectKind kind, const std::string& schema) {
  // In the order of ObjectKind.
  static constexpr std::array kinds{"CATALOGUE", "SCHEMA", "TABLE", "VIEW", "PROCEDURE", "SYNONYM"};
  if (auto names = connection.list(kinds.at(static_cast<size_t>(kind)), {schema})) return *std::move(names);
  const Product product = connection.settings().product;
  const std::string source = source_of(connection.settings(), kind);
  if (source.empty()) return {};
  std::string filter = "1 = 1";
  Rows parameters;
  if (kind != ObjectKind::Catalogue && kind != ObjectKind::Schema && product != Product::Sqlite) {
    filter = product == Product::MySql    ? "s = DATABASE()"
             : product == Product::Oracle ? "s = USER"
                                          : "s NOT IN ('pg_catalog', 'information_schema')";
    if (!schema.empty()) {
      filter = "s = ?";
      parameters.with(constant_text(schema));
    }
  }
  const Rows rows =
      query(connection, fmt::format("SELECT s, n FROM (SELECT {}) objects WHERE {} ORDER BY s, n", source, filter),
            parameters);
  std::vector<TableName> names;
  names.reserve(rows.batch.rows);
  for (size_t row = 0; row < rows.batch.rows; ++row) names.push_back({rows.text(row, 0), rows.text(row, 1)});
  return names;
}

std::vector<std::string> primary_key_of(Connection& connection, const TableName& table) {
  std::vector<std::string> columns;
  if (const auto names = connection.list("KEY", table)) {
    for (const TableName& name : *names) columns.push_back(name.table);
    return columns;
  }
  const Product product = connection.settings().product;
  Rows parameters = Rows().with(constant_text(table.table));
  std::string sql = "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk";
  if (product != Product::Sqlite) {
    parameters.with(constant_text(table.schema));
    sql = product == Product::Oracle ? "SELECT column_name FROM all_constraints JOIN all_cons_columns USING (owner, "
                                       "constraint_name, table_name) "
                                       "WHERE constraint_type = 'P' AND table_name = ? AND owner = ? ORDER BY position"
                                     : "SELECT column_name FROM information_schema.table_constraints c JOIN "
                                       "information_schema.key_column_usage k "
                                       "ON k.constraint_name = c.constraint_name AND k.table_schema = c.table_schema "
                                       "AND k.table_name = c.table_name "
                                       "WHERE constraint_type = 'PRIMARY KEY' AND c.table_name = ? AND c.table_schema "
                                       "= ? ORDER BY ordinal_position";
  }
  const Rows rows = query(connection, sql, parameters);
  columns.reserve(rows.batch.rows);
  for (size_t row = 0; row < rows.batch.rows; ++row) columns.push_back(rows.text(row, 0));
  return columns;
}

}  // namespace samovar::db
