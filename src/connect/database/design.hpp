#pragma once

#include <vector>

#include "connect/database/dialect.hpp"
#include "data/field.hpp"

// The SQL that makes a table fit what is written to it.
namespace samovar::db {

class Connection;

struct TableDesign {
  // Unless there is a column of that name.
  void add(const std::string& column, Field field);

  TableName name;
  std::vector<Field> columns;
  std::string key_column;  // An integer primary key, if it has one.
  bool generates_key = false;
  std::vector<std::string> lookup_columns;  // They get an index.
  std::string sequence;
};

// Kettle gives a field without a length a type that may not hold it, such as a double for an integer.
enum class TypeChoice { AsKettle, Lossless };

// Without a semicolon. `table` is quoted.
std::string create_table_sql(const Settings& settings, const std::string& table, const TableDesign& design,
                             TypeChoice choice);

// A script that creates what is missing, and widens text columns that are too short. It never drops anything.
// Empty if the table fits.
std::string sql_to_fit(Connection& connection, const TableDesign& design);

}  // namespace samovar::db
