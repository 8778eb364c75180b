#pragma once

#include "connect/database/statement.hpp"
#include "connect/database/table.hpp"

// Statements about one table take their values from a batch. Here a value is a column of that batch.
namespace samovar::db {

struct Assignment {
  std::string column;
  ColumnIndex value = 0;
};

enum class Test {
  Equal,
  EqualOrBothNull,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Like,
  Between,
  IsNull,
  IsNotNull,
};

// The column is on the left.
struct Condition {
  bool is_equality() const { return test == Test::Equal || test == Test::EqualOrBothNull; }
  bool has_value() const { return test != Test::IsNull && test != Test::IsNotNull; }

  std::string column;
  Test test = Test::Equal;
  ColumnIndex value = 0, upper_value = 0;
};
using Conditions = std::vector<Condition>;

// A table, and the fields of the values that statements about it get.
struct Target {
  Target(Connection& connection, const TableName& table_name, Schema value_fields);

  size_t position(std::string_view column) const { return table.require(column, settings); }
  const ColumnInfo& column(std::string_view column_name) const { return table.columns[position(column_name)]; }
  std::string quoted_column(std::string_view column_name) const;
  Parameter parameter(ColumnIndex value) const { return {values[value], settings}; }
  // Whether the database finds a value equal to a column's only if it is the same.
  bool compares_exactly(const Condition& condition) const;

  Settings settings;
  TableName name;
  Table table;
  TableFacts facts;
  Schema values;
};

// Writes a statement, and keeps track of the values that its placeholders take.
class SqlBuilder {
 public:
  // With `uses_arrays`, which is for PostgreSQL, values are the columns of arrays().
  explicit SqlBuilder(const Target& target, bool uses_arrays = false) : target_(&target), uses_arrays_(uses_arrays) {}

  std::string value(const Assignment& assignment);
  std::string assignments(const std::vector<Assignment>& list);
  std::string where(const Conditions& conditions);
  // An item for FROM with a row for each row of values, which `samovar_row` numbers from 1.
  std::string arrays() const;

  // A statement in which the values so far come `rows_per_run` times.
  Statement statement(std::string sql, size_t rows_per_run = 1) const;
  // The parameters of that statement.
  Batch parameters(const Batch& values) const;

 private:
  std::string condition(const Condition& condition);

  const Target* target_;
  bool uses_arrays_;
  std::vector<Assignment> used_;
};

}  // namespace samovar::db
