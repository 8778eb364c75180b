#pragma once

#include "connect/database/settings.hpp"

namespace samovar::db {

// What differs in the SQL of products, whatever transport carries it. In the patterns, {0} is a name.
// An empty pattern means that the product lacks the feature.
struct Dialect {
  char quote = '"';
  LetterCase folds_to = LetterCase::Kept;  // What becomes of a name without quotes.
  bool has_backslash_escapes = false, has_dollar_quotes = false;
  std::string_view truncate = "TRUNCATE TABLE {0}";
  bool truncate_commits = true;
  std::string_view next_value;
  std::string_view last_key;  // For transports that do not report generated keys.
  std::string_view savepoint = "SAVEPOINT {0}", undo = "ROLLBACK TO SAVEPOINT {0}", release = "RELEASE SAVEPOINT {0}";
  bool error_ends_transaction = false;
  size_t most_parameters = 0;  // In an INSERT of several rows.
  bool has_limit = false;
  std::string_view is_null = "? IS NULL";
  bool has_sure_quotes = true;  // Otherwise a setting of the server decides whether they make a name or a string.
};

const Dialect& dialect_of(Product product);

struct TableName {
  std::string schema, table;
};

// A name for a statement. Whatever it holds, the result is nothing but a name. One that needs no quotes gets none, so
// that the server folds its case, and one that is already well quoted is left alone.
std::string quoted(const Settings& settings, std::string_view name);
// With the preferred schema, if it has none.
std::string quoted(const Settings& settings, const TableName& name);
// A name exactly as the catalogue spells it.
std::string always_quoted(const Settings& settings, std::string_view name);
// The last part of a quoted name, without its quotes.
std::string unquoted(const Settings& settings, std::string_view name);
// The same as the catalogue spells it, so in the server's case if it had none.
std::string stored_name(const Settings& settings, std::string_view name);
// For files of SQL, and for the scripts whose authors ask for values to be pasted in.
std::string string_literal(const Settings& settings, std::string_view text);

}  // namespace samovar::db
