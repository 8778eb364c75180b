#pragma once

#include "connect/database/settings.hpp"
#include "connect/database/time_text.hpp"
#include "data/batch.hpp"
#include "data/schema.hpp"

namespace samovar::db {

// How a field's values are sent.
struct Parameter {
  Parameter(const Field& field, const Settings& settings);

  // The values that the database gets: numbers rounded to the field's precision, empty text as null if the run counts
  // it so, and booleans as Y and N where the connection has none. Doing it twice changes nothing.
  Column bound(const Column& column, size_t rows) const;
  // A bound value that is not null, as SQL spells it but without quotes or escapes. Booleans are 1 and 0.
  void append_text(std::string& out, const Column& column, size_t row, bool with_offset = false) const;

  Type type;  // Once bound.
  int precision;
  bool empty_is_null;
  TimeZone zone;
  bool is_untyped = false;  // PostgreSQL reads the text as the type that its place needs.
};
using Parameters = std::vector<Parameter>;

Parameters parameters_for(const Schema& fields, const Settings& settings);
Batch bound(const Parameters& parameters, const Batch& values);
// The instant in a date or timestamp column.
Timestamp time_at(const Column& column, size_t row);

struct Statement {
  std::string sql;  // With JDBC's placeholders.
  Parameters parameters;
  size_t rows_per_run = 1;  // The placeholders take this many rows of parameters, one after another.
  uint64_t limit = 0;       // If not 0, the most rows that a run gives.
  bool is_reused = false;   // Worth keeping prepared.
  bool is_small = false;    // The rows of a run are few enough to be held at once.
  bool is_guarded = false;  // When a run is refused, the transaction stays usable and keeps the runs before it.
  bool wants_keys = false;  // Of an INSERT: what the database generated for `key_column`, or else for the first column.
  std::string key_column;

  // For a call through JDBC, each placeholder. Those that are given take the parameters. What the others return is the
  // one row of the result.
  struct Argument {
    bool is_given = true;
    std::optional<Type> returned;
  };
  std::vector<Argument> arguments;
};

}  // namespace samovar::db
