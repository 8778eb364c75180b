#include "base/stop_signals.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/summary.hpp"
#include "cli/table.hpp"
#include "engine/plan_passes.hpp"
#include "runner/distributed/cluster.hpp"
#include "runner/preview.hpp"
#include "runner/table_sql.hpp"

namespace samovar::cli {
namespace {

std::string preview_table(const Preview& preview) {
  constexpr size_t widest_cell = 60;
  std::vector<Table::Heading> headings;
  std::vector<std::string> types;
  for (const Field& field : preview.schema) {
    headings.push_back({field.name, is_numeric(field.type) ? Table::Align::Right : Table::Align::Left, widest_cell});
    types.emplace_back(type_name(field.type));
  }
  Table table(std::move(headings));
  table.add(types);
  for (const auto& row : preview.rows) {
    std::vector<std::string> cells;
    cells.reserve(row.size());
    for (const std::optional<std::string>& value : row) cells.push_back(value.value_or("<null>"));
    table.add(cells);
  }
  return fmt::format("{}\n{}{} of \"{}\".\n", table.text(2), preview.has_more ? "The first " : "",
                     counted(preview.rows.size(), "row"), preview.stream);
}

}  // namespace

int preview_command(const Arguments& arguments) {
  const StopSignals signals;
  Console console(arguments.level);
  const Session session(arguments.session, console.log());
  const Preview rows =
      preview(session, request_of(arguments, session), {arguments.step, "", arguments.rows}, signals.token());
  if (rows.errors.empty() || !rows.rows.empty()) print(stdout, preview_table(rows));
  console.write(error_lines(rows.errors));
  if (signals.exit_code() != 0) return signals.exit_code();
  return rows.errors.empty() ? 0 : exit_failure;
}

int sql_command(const Arguments& arguments) {
  Console console(LogLevel::Nothing);
  const Session session(arguments.session, console.log());
  const TableSql needed = table_sql(session, request_of(arguments, session), arguments.executes);
  for (const auto& [step, connection, sql] : needed.scripts) {
    print(stdout, fmt::format("-- {}, on the connection {}\n{}\n", step.empty() ? "A log table" : "Step " + shown(step),
                              shown(connection), sql));
  }
  if (needed.scripts.empty() && needed.errors.empty()) print(stdout, "-- The tables need no change.\n");
  console.write(error_lines(needed.errors));
  return needed.errors.empty() ? 0 : exit_failure;
}

int explain_command(const Arguments& arguments) {
  Console console(LogLevel::Nothing);
  const Session session(arguments.session, console.log());
  const Request request = request_of(arguments, session);
  BoundDocument document(session, request);
  if (!arguments.uses_spark) document.connect(Intent::Look);
  // A missing input file does not hide the plan.
  const bool is_bound = document.problems().empty();
  document.finish(arguments.uses_spark);
  if (is_bound && !arguments.uses_spark) print(stdout, explain(document.plan()));
  if (document.problems().empty() && arguments.uses_spark)
    print(stdout, distributed::Cluster(session, arguments.spark).explain(document, request));
  console.write(error_lines(document.problems()));
  return document.problems().empty() ? 0 : exit_failure;
}

}  // namespace samovar::cli
