#pragma once

#include "connect/database/connection.hpp"

namespace samovar::db {

// A call of a stored procedure or function.
class Procedure {
 public:
  struct Argument {
    Field field;
    bool is_given = true, is_returned = false;
  };

  // `name` is SQL. Throws if the database cannot be called in this way.
  Procedure(const Settings& settings, std::string name, std::optional<Field> result, std::vector<Argument> arguments);

  // `given` is one row, with the arguments that are given. Returns the result, then those that are returned.
  std::vector<Column> call(Connection& connection, const Batch& given);

 private:
  // A statement, and which of the given values it takes.
  struct Part {
    std::string sql;
    std::vector<ColumnIndex> values;
    std::vector<Statement::Argument> arguments;
  };

  Part for_jdbc() const;
  std::vector<Part> for_postgresql(Connection& connection) const;
  std::vector<Part> with_variables(Product product) const;
  Part with_given(std::string_view pattern, std::string_view for_others) const;

  std::string name_;
  std::optional<Field> result_;
  std::vector<Argument> arguments_;
  std::vector<Field> given_, returned_;
  std::vector<Part> parts_;
};

}  // namespace samovar::db
