#pragma once

#include "connect/database/connection.hpp"

// Small jobs on a connection. Pool lends one.
namespace samovar::db {

// Rows that are few enough to hold.
struct Rows {
  // Adds a field to a single row. `value` is a constant column.
  Rows& with(Column value);
  // "" for null.
  std::string text(size_t row, size_t column) const;

  Schema schema;
  Batch batch{1};
};

// `parameters` is one row, with a field for each ?.
Rows query(Connection& connection, const std::string& sql, const Rows& parameters = {}, uint64_t limit = 0);
// The first value of the first row, unless there is none or it is null.
std::optional<int64_t> query_integer(Connection& connection, const std::string& sql, const Rows& parameters = {});
// Returns the number of rows that it changed.
int64_t execute(Connection& connection, const std::string& sql, const Rows& parameters);

// The rows that a script's statements changed or gave, by their first words.
struct ScriptCounts {
  void add(std::string_view verb, int64_t changed_rows);

  int64_t inserted = 0, updated = 0, deleted = 0, read = 0;
};
// Each statement that has placeholders gets the one row of parameters.
ScriptCounts run_script(Connection& connection, std::string_view script, bool is_one_statement,
                        const Rows& parameters = {});

// Runs `work`. If the database refuses something in it, all that it did in the open transaction is undone, and the
// refusal is returned. One attempt inside another needs a savepoint of another name.
std::optional<Error> attempt(Connection& connection, const std::function<void()>& work,
                             const std::string& savepoint = "attempt");

bool table_exists(Connection& connection, const TableName& name);
bool column_exists(Connection& connection, const TableName& name, std::string_view column);
void truncate_table(Connection& connection, const TableName& name);
// The next values of a database sequence, in order.
std::vector<int64_t> next_values(Connection& connection, const TableName& sequence, size_t count);

}  // namespace samovar::db
