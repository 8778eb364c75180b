#include "runner/table_sql.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "connect/database/sessions.hpp"
#include "kettle/connections.hpp"
#include "kettle/log_tables.hpp"

namespace samovar {
namespace {

using Need = db::Databases::Need;

// One for each table, with the columns of all the steps that write it.
std::vector<Need> merged(const std::vector<Need>& needs) {
  std::vector<Need> tables;
  for (const Need& need : needs) {
    const auto same = std::ranges::find_if(tables, [&](const Need& other) {
      return other.settings.identity() == need.settings.identity() &&
             equals_ignoring_case(quoted(other.settings, other.design.name), quoted(need.settings, need.design.name));
    });
    if (same == tables.end()) {
      tables.push_back(need);
      continue;
    }
    for (const Field& column : need.design.columns) same->design.add(column.name, column);
    if (same->design.lookup_columns.empty()) same->design.lookup_columns = need.design.lookup_columns;
  }
  return tables;
}

}  // namespace

TableSql table_sql(const Session& session, const Request& request, bool runs_it) {
  BoundDocument document(session, request);
  document.connect(Intent::Look);
  TableSql result{.errors = document.problems()};
  const auto noting_errors = [&](const std::string& step, const auto& work) {
    try {
      work();
    } catch (Error& error) {
      result.errors.push_back(error.at({.document = document.path(), .step = step}));
    }
  };
  const std::shared_ptr<db::Databases>& databases = document.plan().run.databases;
  std::vector<Need> needs = databases ? databases->needs : std::vector<Need>();
  if (const kettle::DocumentRun* run = document.kettle_run()) {
    for (const kettle::LogTable& table : kettle::log_tables(*run)) {
      noting_errors("", [&] {
        needs.push_back({"", connection_settings(*run, table.connection, *run->variables()), table.design()});
      });
    }
  }
  for (const Need& need : merged(needs)) {
    noting_errors(need.step, [&] {
      const auto connection = session.resources().connections->take(need.settings, [] { return false; });
      const std::string sql = sql_to_fit(*connection, need.design);
      if (!sql.empty()) result.scripts.push_back({need.step, need.settings.name, sql});
      if (runs_it) run_script(*connection, sql, false);
    });
  }
  return result;
}

}  // namespace samovar
