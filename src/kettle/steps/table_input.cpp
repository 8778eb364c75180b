#include <algorithm>

#include "base/strings.hpp"
#include "connect/database/sql_text.hpp"
#include "kettle/database_step.hpp"
#include "operators/database/query.hpp"
#include "operators/hops.hpp"

namespace samovar::kettle {
namespace {

struct Options : ConnectionOptions {
  std::string sql;
  int64_t limit = 0;
  StepName source;
  bool for_each_row = false, replaces_variables = false;

  static void describe(OptionSet<Options>& set) {
    ConnectionOptions::describe(set);
    set.add("sql", &Options::sql)
        .required()
        .doc("The query. Each ? takes a value from the step that gives parameters.");
    set.add("limit", &Options::limit).variables().doc("The most rows that one run of the query gives. 0 is no limit.");
    set.add("parameters_from", &Options::source).tag("lookup").doc("Step whose fields are the parameters, in order.");
    set.add("execute_each_row", &Options::for_each_row)
        .doc("Runs the query for each row of parameters, not once with the values of all rows.");
    set.add("variables_active", &Options::replaces_variables).doc("Replaces the variables in the query.");
  }
};

void bind(const Options& options, StepContext& step) {
  const Link link = link_to(step, options);
  const Query query{options.replaces_variables ? step.expand(options.sql) : options.sql,
                    static_cast<uint64_t>(std::max<int64_t>(options.limit, 0))};
  require_variables_set(query.sql, link.settings(), options.replaces_variables);
  const std::vector<std::string> inputs = step.input_steps();
  const auto is_source = [&](const std::string& name) { return equals_ignoring_case(name, options.source.text); };
  // Kettle keeps the name of a step that was deleted, and then takes no parameters.
  const bool has_source = !options.source.empty() && (std::ranges::any_of(inputs, is_source) ||
                                                      db::count_placeholders(query.sql, link.settings().product) > 0);
  if (!has_source) return step.emit(options.for_each_row ? empty_stream(step, {}) : query_rows(step, link, query));

  DatabaseStep database{link, step.input_from(options.source)};
  const Fields fields = step.fields(database.input);
  for (ColumnIndex i = 0; i < fields.size(); ++i) database.values.append(fields[i]);
  step.emit(
      query_with(step, database, query, options.for_each_row ? QueryRuns::ForEachRow : QueryRuns::OnceForAllRows));
}

const Step registration = define_step("TableInput", bind).doc("Reads the rows of a query.");

}  // namespace
}  // namespace samovar::kettle
