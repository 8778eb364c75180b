#include "connect/database/refill.hpp"

#include <zlib.h>

#include "connect/database/connection.hpp"
#include "connect/database/queries.hpp"
#include "data/column_builder.hpp"

namespace samovar::db {

bool empty_undoably(Connection& connection, const Target& target, bool may_delete) {
  const TableFacts& facts = target.facts;
  const Dialect& dialect = connection.dialect();
  const bool is_plain = facts.can_undo && !facts.has_side_effects && facts.generated.empty();
  if (may_delete || (dialect.truncate_commits && is_plain && !is_referenced(connection, target.name, target.table))) {
    connection.execute("DELETE FROM " + target.table.name);
    return true;
  }
  if (!dialect.truncate_commits) connection.execute(fmt::format(fmt::runtime(dialect.truncate), target.table.name));
  return !dialect.truncate_commits;
}

bool is_in_use_elsewhere(Connection& connection, const Target& target) {
  if (target.settings.product != Product::PostgreSql) return false;
  const std::string sql =
      "SELECT count(*) FROM pg_locks WHERE relation = CAST(CAST(? AS text) AS regclass) AND pid <> pg_backend_pid()";
  return query_integer(connection, sql, Rows().with(constant_text(target.table.name))) > 0;
}

std::unique_ptr<Replacement> Replacement::make(Connection& connection, const Target& target) {
  const TableFacts& facts = target.facts;
  if (target.settings.product != Product::MySql || facts.has_side_effects || facts.refers ||
      is_referenced(connection, target.name, target.table))
    return {};
  // The same name each time, so that a run clears away what a killed one left.
  const std::string& table = target.table.name;
  const std::string stem =
      fmt::format("samovar_{:08x}", crc32(0, reinterpret_cast<const Bytef*>(table.data()), table.size()));
  const auto sibling = [&](const char* end) {
    return quoted(target.settings, TableName{target.name.schema, stem + end});
  };
  if (query_integer(connection, fmt::format("SELECT GET_LOCK(CONCAT('{}', MD5(COALESCE(DATABASE(), ''))), 0)", stem)) !=
      1)
    return {};
  auto replacement = std::make_unique<Replacement>(connection, table, sibling("_new"), sibling("_old"));
  const std::string& twin = replacement->twin_;
  const auto refusal = attempt(connection, [&] {
    connection.execute(fmt::format("DROP TABLE IF EXISTS {}, {}", twin, replacement->retired_));
    connection.execute(fmt::format("CREATE TABLE {} LIKE {}", twin, table));
    // Tries the privileges for the renaming, and for triggers: without that one, the table's own would be hidden.
    connection.execute(fmt::format("RENAME TABLE {0} TO {1}, {1} TO {0}", twin, replacement->retired_));
    connection.execute(
        fmt::format("CREATE TRIGGER {} BEFORE DELETE ON {} FOR EACH ROW BEGIN END", sibling("_try"), twin));
    connection.execute("DROP TRIGGER " + sibling("_try"));
  });
  return refusal ? nullptr : std::move(replacement);
}

Replacement::~Replacement() {
  try {
    connection_.rollback();
    connection_.execute(fmt::format("DROP TABLE IF EXISTS {}, {}", twin_, retired_));
  } catch (...) {  // NOLINT(bugprone-empty-catch): the next run drops them
  }
}

void Replacement::publish() {
  connection_.execute(fmt::format("RENAME TABLE {0} TO {1}, {2} TO {0}", table_, retired_, twin_));
}

}  // namespace samovar::db
