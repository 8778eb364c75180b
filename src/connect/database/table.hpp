#pragma once

#include <set>

#include "connect/database/connection.hpp"

namespace samovar::db {

// A table or view that exists.
struct Table {
  // The column that a document means by a name, whether or not it has the same case.
  std::optional<size_t> find(std::string_view column, const Settings& settings) const;
  // Throws an error that suggests a column.
  size_t require(std::string_view column, const Settings& settings) const;

  std::string name;  // Quoted.
  Columns columns;
};

std::optional<Table> find_table(Connection& connection, const TableName& name);
// Throws the database's own error.
Table open_table(Connection& connection, const TableName& name);

// What decides whether working on sets gives the same result as working row by row. Columns are positions in the table.
// What the catalogue does not tell has the value that allows the least.
struct TableFacts {
  bool is_known = false;
  // A change may do more than change its own row: there are triggers, rules or a foreign key to the table itself.
  bool has_side_effects = true;
  bool refers = true;                        // It has a foreign key. Known only on MySQL.
  bool can_undo = true;                      // Not so for MySQL's MyISAM.
  std::vector<std::set<size_t>> unique;      // The columns of each unique index.
  bool has_loose_unique = false;             // One of them compares something other than whole columns.
  std::set<size_t> generated;                // Filled from a counter.
  std::set<size_t> exact_text;               // Texts there are equal only if their bytes are.
  std::map<size_t, std::string> type_names;  // For casts on PostgreSQL. On MySQL, the collations.
  uint64_t rows = 0;                         // A guess.
};

// Whether a foreign key may lead to it. MySQL looks at every table to tell.
bool is_referenced(Connection& connection, const TableName& name, const Table& table);
TableFacts facts_of(Connection& connection, const TableName& name, const Table& table);

}  // namespace samovar::db
