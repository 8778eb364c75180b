#pragma once

#include "runner/bound_document.hpp"

namespace samovar {

// The SQL that would make a document's tables fit what it writes.
struct TableSql {
  struct Script {
    std::string step;  // Empty for a log table.
    std::string connection, sql;
  };

  std::vector<Script> scripts;  // None for a table that fits.
  std::vector<Error> errors;    // Steps after one with a problem are left out.
};

// With `runs_it`, also runs the scripts. Otherwise nothing changes.
TableSql table_sql(const Session& session, const Request& request, bool runs_it = false);

}  // namespace samovar
