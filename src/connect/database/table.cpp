#include "connect/database/table.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "connect/database/queries.hpp"
#include "connect/database/sql_text.hpp"
#include "data/column_builder.hpp"

namespace samovar::db {
namespace {

// Each query gives rows of a fact, a column and a detail.
constexpr std::string_view postgresql_facts = R"(
WITH t AS (SELECT * FROM (SELECT CAST(CAST(CAST(? AS text) AS regclass) AS oid) AS wanted) w JOIN pg_class c ON c.oid = wanted),
  family AS (SELECT wanted AS id FROM t UNION SELECT inhrelid FROM pg_inherits, t WHERE inhparent = wanted),
  a AS (SELECT pg_attribute.* FROM pg_attribute, t WHERE attrelid = wanted AND attnum > 0 AND NOT attisdropped)
SELECT 'effects', '', '' FROM t WHERE relhasrules OR relkind NOT IN ('r', 'p')
  OR EXISTS (SELECT 1 FROM pg_trigger, family WHERE tgrelid = id AND NOT tgisinternal)
  OR EXISTS (SELECT 1 FROM pg_constraint WHERE conrelid = wanted AND (confrelid = wanted OR contype = 'x'))
UNION ALL SELECT 'unique', CAST(attname AS text), CAST(indexrelid AS text) FROM pg_index JOIN a ON indrelid = attrelid
  WHERE indisunique AND attnum = ANY (indkey)
UNION ALL SELECT 'loose', '', CAST(indexrelid AS text) FROM pg_index, t WHERE indrelid = wanted AND indisunique
  AND (indexprs IS NOT NULL OR indpred IS NOT NULL)
UNION ALL SELECT 'generated', CAST(attname AS text), '' FROM a
  LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
  WHERE pg_get_expr(adbin, adrelid) LIKE '%nextval(%' OR row_to_json(a) ->> 'attidentity' <> ''
UNION ALL SELECT 'exact', CAST(attname AS text), '' FROM a JOIN pg_collation o ON o.oid = attcollation
  WHERE atttypid IN (25, 1043) AND COALESCE(row_to_json(o) ->> 'collisdeterministic', 'true') = 'true'
UNION ALL SELECT 'type', CAST(attname AS text), format_type(atttypid, -1) FROM a
UNION ALL SELECT 'rows', '', CAST(CAST(sum(GREATEST(reltuples, pg_relation_size(id) / 200)) AS bigint) AS text)
  FROM family JOIN pg_class c ON c.oid = id)";

// {0} is the schema and {1} the table. They are bound one by one, or the server would search every table.
constexpr std::string_view mysql_facts = R"(
SELECT IF(table_type LIKE '%VIEW', 'effects', 'rows'), '', CAST(table_rows AS char) FROM information_schema.tables
  WHERE table_schema = {0} AND table_name = {1}
UNION ALL SELECT 'final', '', '' FROM information_schema.tables t JOIN information_schema.engines e USING (engine)
  WHERE table_schema = {0} AND table_name = {1} AND e.savepoints <> 'YES'
UNION ALL SELECT 'effects', '', '' FROM information_schema.triggers
  WHERE event_object_schema = {0} AND event_object_table = {1}
UNION ALL SELECT 'effects', '', '' FROM information_schema.key_column_usage
  WHERE table_schema = {0} AND table_name = {1} AND referenced_table_name = table_name
UNION ALL SELECT 'refers', '', '' FROM information_schema.key_column_usage
  WHERE table_schema = {0} AND table_name = {1} AND referenced_table_name IS NOT NULL
UNION ALL SELECT 'type', column_name, collation_name FROM information_schema.columns
  WHERE table_schema = {0} AND table_name = {1} AND collation_name IS NOT NULL
UNION ALL SELECT IF(column_name IS NULL OR sub_part IS NOT NULL, 'loose', 'unique'), column_name, index_name
  FROM information_schema.statistics WHERE table_schema = {0} AND table_name = {1} AND non_unique = 0
UNION ALL SELECT 'generated', column_name, '' FROM information_schema.columns
  WHERE table_schema = {0} AND table_name = {1} AND (extra LIKE '%auto_increment%' OR column_default LIKE 'nextval(%')
UNION ALL SELECT 'exact', column_name, '' FROM information_schema.columns
  WHERE table_schema = {0} AND table_name = {1} AND collation_name IN ('utf8mb4_nopad_bin', 'utf8mb4_0900_bin'))";

constexpr std::string_view sqlite_facts = R"(
WITH t AS (SELECT * FROM sqlite_master WHERE name = ? COLLATE NOCASE AND type IN ('table', 'view'))
SELECT 'effects', '', '' FROM t WHERE type = 'view' OR sql LIKE '%ON CONFLICT%' OR sql LIKE 'CREATE VIRTUAL%'
  OR EXISTS (SELECT 1 FROM sqlite_master m WHERE m.type = 'trigger' AND m.tbl_name = t.name COLLATE NOCASE)
  OR EXISTS (SELECT 1 FROM pragma_foreign_key_list(t.name) WHERE "table" = t.name COLLATE NOCASE)
UNION ALL SELECT CASE WHEN c.name IS NULL OR i.partial OR t.sql LIKE '%COLLATE%' THEN 'loose' ELSE 'unique' END, c.name, i.name
  FROM t, pragma_index_list(t.name) i, pragma_index_info(i.name) c WHERE i."unique"
UNION ALL SELECT 'unique', c.name, '' FROM t, pragma_table_info(t.name) c WHERE pk > 0
UNION ALL SELECT 'generated', c.name, '' FROM t, pragma_table_info(t.name) c WHERE pk = 1 AND upper(c.type) = 'INTEGER'
UNION ALL SELECT 'exact', c.name, '' FROM t, pragma_table_info(t.name) c WHERE t.sql NOT LIKE '%COLLATE%'
UNION ALL SELECT 'rows', '', CAST(page_count * page_size / 200 AS text) FROM t, pragma_page_count, pragma_page_size)";

constexpr std::string_view sql_server_facts = R"(
WITH t AS (SELECT object_id AS id, type FROM sys.objects WHERE object_id = OBJECT_ID(?))
SELECT 'effects', '', '' FROM t WHERE type <> 'U' OR EXISTS (SELECT 1 FROM sys.triggers WHERE parent_id = id)
  OR EXISTS (SELECT 1 FROM sys.foreign_keys WHERE parent_object_id = id AND referenced_object_id = id)
UNION ALL SELECT 'loose', '', '' FROM t
UNION ALL SELECT 'generated', name, '' FROM sys.columns, t WHERE object_id = id AND is_identity = 1
UNION ALL SELECT 'rows', '', CAST(SUM(rows) AS varchar(20)) FROM sys.partitions, t WHERE object_id = id AND index_id < 2)";

// A default of nine letters may be S.NEXTVAL.
constexpr std::string_view oracle_facts = R"(
WITH t AS (SELECT owner AS o, table_name AS n, num_rows FROM all_tables
  WHERE owner = NVL(?, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')) AND table_name = ?)
SELECT 'rows', ' ', TO_CHAR(num_rows) FROM t
UNION ALL SELECT 'effects', ' ', ' ' FROM all_triggers, t WHERE table_owner = o AND table_name = n AND status = 'ENABLED'
UNION ALL SELECT 'effects', ' ', ' ' FROM t, all_constraints f, all_constraints p WHERE f.owner = o AND f.table_name = n
  AND p.owner = f.r_owner AND p.constraint_name = f.r_constraint_name AND p.owner = o AND p.table_name = n
UNION ALL SELECT CASE WHEN i.index_type LIKE 'FUNCTION%' THEN 'loose' ELSE 'unique' END, c.column_name, i.index_name
  FROM t, all_indexes i, all_ind_columns c WHERE i.table_owner = o AND i.table_name = n AND i.uniqueness = 'UNIQUE'
  AND c.index_owner = i.owner AND c.index_name = i.index_name
UNION ALL SELECT 'unique', c.column_name, ' ' || k.constraint_name FROM t, all_constraints k, all_cons_columns c
  WHERE k.owner = o AND k.table_name = n AND k.constraint_type IN ('P', 'U')
  AND c.owner = o AND c.constraint_name = k.constraint_name
UNION ALL SELECT 'generated', column_name, ' ' FROM all_tab_columns, t
  WHERE owner = o AND table_name = n AND default_length >= 9)";

constexpr std::string_view h2_facts = R"(
SELECT CASE WHEN table_type = 'BASE TABLE' THEN 'rows' ELSE 'effects' END, '', CAST(row_count_estimate AS varchar)
  FROM information_schema.tables WHERE table_schema = {0} AND table_name = {1}
UNION ALL SELECT 'effects', '', '' FROM information_schema.triggers
  WHERE event_object_schema = {0} AND event_object_table = {1}
UNION ALL SELECT 'effects', '', '' FROM information_schema.table_constraints f
  JOIN information_schema.referential_constraints r ON r.constraint_name = f.constraint_name
  JOIN information_schema.table_constraints p ON p.constraint_name = r.unique_constraint_name
  WHERE f.table_schema = {0} AND f.table_name = {1} AND p.table_name = f.table_name
UNION ALL SELECT 'unique', column_name, index_name FROM information_schema.index_columns
  WHERE table_schema = {0} AND table_name = {1} AND is_unique
UNION ALL SELECT 'generated', column_name, '' FROM information_schema.columns
  WHERE table_schema = {0} AND table_name = {1} AND (is_identity = 'YES' OR UPPER(column_default) LIKE '%NEXT%')
UNION ALL SELECT 'exact', column_name, '' FROM information_schema.columns
  WHERE table_schema = {0} AND table_name = {1} AND data_type = 'CHARACTER VARYING' AND collation_name = 'OFF')";

// For a query in which the schema and the table alternate.
Rows names_in_turn(const Settings& settings, const TableName& name, const Table& table, size_t placeholders) {
  const std::string& schema = name.schema.empty() ? settings.preferred_schema : name.schema;
  const Column bare_schema = schema.empty() ? Column() : constant_text(stored_name(settings, quoted(settings, schema)));
  Rows names;
  for (size_t i = 0; i < placeholders; i += 2)
    names.with(bare_schema).with(constant_text(stored_name(settings, table.name)));
  return names;
}

std::optional<Rows> fact_rows(Connection& connection, const TableName& name, const Table& table) {
  const Settings& settings = connection.settings();
  const Column bare_name = constant_text(unquoted(settings, table.name));
  switch (settings.product) {
    case Product::PostgreSql:
      return query(connection, std::string(postgresql_facts), Rows().with(constant_text(table.name)));
    case Product::SqlServer:
      return query(connection, std::string(sql_server_facts), Rows().with(constant_text(table.name)));
    case Product::Sqlite:
      return query(connection, std::string(sqlite_facts), Rows().with(bare_name));
    case Product::Oracle:
      return query(connection, std::string(oracle_facts), names_in_turn(settings, name, table, 2));
    case Product::MySql:
    case Product::H2: {
      const std::string sql = settings.product == Product::H2
                                  ? fmt::format(h2_facts, "COALESCE(?, CURRENT_SCHEMA)", "?")
                                  : fmt::format(mysql_facts, "COALESCE(?, DATABASE())", "?");
      return query(connection, sql, names_in_turn(settings, name, table, count_placeholders(sql, settings.product)));
    }
    default:
      return std::nullopt;
  }
}

Table described(Connection& connection, const std::string& name) {
  return {name, connection.describe({fmt::format("SELECT * FROM {} WHERE 1 = 0", name)})};
}

// Tools differ in which words they take as reserved, and so in which names they created with their case kept.
std::optional<Error> describe_table(Connection& connection, const TableName& name, Table& table) {
  Settings other = connection.settings();
  const std::string usual = quoted(other, name);
  other.quotes_all = true;
  std::optional<Error> refusal = attempt(connection, [&] { table = described(connection, usual); });
  if (!refusal || connection.dialect().folds_to == LetterCase::Kept || quoted(other, name) == usual) return refusal;
  return attempt(connection, [&] { table = described(connection, quoted(other, name)); }) ? refusal : std::nullopt;
}

}  // namespace

std::optional<size_t> Table::find(std::string_view column, const Settings& settings) const {
  if (column.empty()) return std::nullopt;
  const std::string written = quoted(settings, column), bare = unquoted(settings, written);
  std::optional<size_t> found;
  for (size_t i = 0; i < columns.size(); ++i) {
    const std::string& actual = columns[i].field.name;
    if (actual == bare) return i;
    if (!found && equals_ignoring_case(actual, bare)) found = i;
  }
  return found;
}

size_t Table::require(std::string_view column, const Settings& settings) const {
  if (const std::optional<size_t> found = find(column, settings)) return *found;
  throw invalid("connection \"{}\": the table {} has no column {}.{}", settings.name, name, shown(column),
                suggestion(column, schema_of(columns).names()));
}

std::optional<Table> find_table(Connection& connection, const TableName& name) {
  Table table;
  return describe_table(connection, name, table) ? std::nullopt : std::optional(table);
}

Table open_table(Connection& connection, const TableName& name) {
  if (name.table.empty()) throw invalid("the name of the table is empty");
  Table table;
  if (auto refusal = describe_table(connection, name, table)) throw *std::move(refusal);
  return table;
}

bool is_referenced(Connection& connection, const TableName& name, const Table& table) {
  if (connection.settings().product != Product::MySql) return connection.settings().product != Product::Redshift;
  return query_integer(connection,
                       "SELECT count(*) FROM information_schema.referential_constraints "
                       "WHERE unique_constraint_schema = COALESCE(?, DATABASE()) AND referenced_table_name = ?",
                       names_in_turn(connection.settings(), name, table, 2)) > 0;
}

TableFacts facts_of(Connection& connection, const TableName& name, const Table& table) {
  const Product product = connection.settings().product;
  if (product == Product::Redshift) return {.is_known = true, .has_side_effects = false};
  if (product == Product::Hive && connection.settings().transport == Transport::Jdbc) {
    TableFacts facts{.is_known = true, .has_side_effects = false};
    for (size_t column = 0; column < table.columns.size(); ++column) facts.exact_text.insert(column);
    return facts;
  }
  std::optional<Rows> rows;
  attempt(connection, [&] { rows = fact_rows(connection, name, table); });
  if (!rows || rows->batch.rows == 0) return {};

  TableFacts facts{.is_known = true, .has_side_effects = false, .refers = false};
  std::map<std::string, std::set<size_t>> indexes;
  for (size_t row = 0; row < rows->batch.rows; ++row) {
    const std::string fact = rows->text(row, 0), column_name = rows->text(row, 1), detail = rows->text(row, 2);
    const size_t column =
        std::ranges::find(table.columns, column_name, [](const ColumnInfo& c) { return c.field.name; }) -
        table.columns.begin();
    if (fact == "effects") facts.has_side_effects = true;
    if (fact == "refers") facts.refers = true;
    if (fact == "final") facts.can_undo = false;
    if (fact == "loose") facts.has_loose_unique = true;
    if (fact == "unique") indexes[detail].insert(column);
    if (fact == "generated") facts.generated.insert(column);
    if (fact == "exact") facts.exact_text.insert(column);
    if (fact == "type") facts.type_names[column] = detail;
    if (fact == "rows") facts.rows = parse_integer(detail).value_or(0);
  }
  for (auto& [index, columns] : indexes) facts.unique.push_back(std::move(columns));
  return facts;
}

}  // namespace samovar::db
