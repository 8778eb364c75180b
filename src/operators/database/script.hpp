#pragma once

#include "connect/database/queries.hpp"
#include "operators/database/write_stage.hpp"

// SQL that is run for its effects.
namespace samovar {

struct Script {
  // A field that counts what the script did for a row.
  struct Count {
    Field field;
    int64_t db::ScriptCounts::* member;
  };

  // With this SQL, the step's values are its parameters. Without, the one value is each row's SQL.
  std::optional<std::string> sql;
  bool is_one_statement = false;
  std::vector<Count> counts;
};

// Each statement stands for itself: when one fails, those before it stay.
Stream script_for_each_row(Builder& builder, const WritingStep& step, Script script);

// Any other small job for each row, such as a call or a look at the catalogue. It returns any number of rows of the
// added fields, and fails the row by throwing a refusal.
using RowJob = std::function<Batch(db::Connection& connection, const Batch& row)>;
Stream job_for_each_row(Builder& builder, const DatabaseStep& step, std::string description, bool writes,
                        const std::vector<Field>& added, RowJob job);

// Adds the next value of a database's sequence to each row.
Stream number_from_sequence(Builder& builder, const DatabaseStep& step, db::TableName sequence, const Field& field);

}  // namespace samovar
