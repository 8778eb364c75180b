#pragma once

#include "operators/database/chunk_stage.hpp"

// Rows from SQL that a document gives.
namespace samovar {

struct Query {
  std::string sql;
  uint64_t limit = 0;  // If not 0, the most rows that one run of it gives.
  // The fields to read its columns as, by position. Unset: those that the database tells while the step is bound.
  std::optional<Schema> fields;
};

// The rows of a query without parameters, as the database was before the run wrote any row.
Stream query_rows(Builder& builder, const Link& link, const Query& query);

enum class QueryRuns {
  OnceForAllRows,  // The values of all rows are its parameters, one row after another.
  ForEachRow,
  InnerJoin,   // For each row, and each result starts with that row's fields.
  OuterJoin,   // Also gives a row without results, with nulls.
  MarkedJoin,  // As that, and adds whether there is a result.
};

// Throws FieldsUnknown unless binding may connect.
Schema fields_of_query(const DatabaseStep& step, const Query& query);

// The step's values are the parameters.
Stream query_with(Builder& builder, const DatabaseStep& step, const Query& query, QueryRuns runs);
// The step's one value is the SQL of each row. That of `shape` tells the fields. With `reuses_results`, a row with the
// same SQL as the one before gets its results.
Stream query_from_rows(Builder& builder, const DatabaseStep& step, const Query& shape, QueryRuns runs,
                       bool reuses_results);

}  // namespace samovar
