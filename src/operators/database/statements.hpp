#pragma once

#include "operators/database/write_stage.hpp"

namespace samovar {

// Statements that a document gives, each with its own parameters among the step's values.
struct RowStatements {
  struct Part {
    std::string sql;
    std::vector<ColumnIndex> values;
  };

  std::vector<Part> parts;
  bool is_atomic = false;     // When one is refused, the row's earlier ones are undone and its later ones left out.
  bool commits_each = false;  // They need no transaction.
  std::optional<std::string> key_column;  // As for Change::insert.
};

// Runs them all for each row. Adds the number of rows that the last one changed, and the key that it generated.
Stream run_statements(Builder& builder, const WritingStep& step, RowStatements statements);

// Whether a script only inserts, updates and deletes. Other statements may commit, or refuse to run in a transaction.
bool only_changes_rows(std::string_view script, db::Product product);

}  // namespace samovar
