#include "data/column_builder.hpp"
#include "kettle/database_step.hpp"
#include "operators/database/query.hpp"

namespace samovar::kettle {
namespace {

struct Parameter {
  InputField field;

  static void describe(OptionSet<Parameter>& set) {
    set.add("field", &Parameter::field).tag("name").doc("Field for the next ?.");
  }
};

struct JoinOptions : ConnectionOptions {
  std::string sql;
  int64_t limit = 0;
  bool is_outer = false, replaces_variables = false;

  template <class T>
  static void describe(OptionSet<T>& set) {
    ConnectionOptions::describe(set);
    set.add("limit", &JoinOptions::limit).tag("rowlimit").doc("The most results for one row. 0 is no limit.");
    set.add("outer_join", &JoinOptions::is_outer).doc("Keeps a row without results, with nulls.");
    set.add("replace_variables", &JoinOptions::replaces_variables)
        .tag("replace_vars")
        .doc("Replaces the variables in the query.");
  }

  Query query(const StepContext& step, const Link& link) const {
    Query query{replaces_variables ? step.expand(sql) : sql, static_cast<uint64_t>(std::max<int64_t>(limit, 0))};
    require_variables_set(query.sql, link.settings(), replaces_variables);
    return query;
  }
  QueryRuns runs() const { return is_outer ? QueryRuns::OuterJoin : QueryRuns::InnerJoin; }
};

struct Options : JoinOptions {
  std::vector<Parameter> parameters;

  static void describe(OptionSet<Options>& set) {
    JoinOptions::describe(set);
    set.add("sql", &Options::sql).required().doc("The query.");
    set.add("parameters", &Options::parameters).tag("parameter/field").doc("The fields for its question marks.");
  }
};

struct DynamicOptions : JoinOptions {
  InputField field;
  bool only_on_change = false;

  static void describe(OptionSet<DynamicOptions>& set) {
    JoinOptions::describe(set);
    set.add("template", &DynamicOptions::sql)
        .tag("sql")
        .required()
        .doc("A query that has the same columns as those of the rows.");
    set.add("field", &DynamicOptions::field).tag("sql_fieldname").required().doc("Field that holds each row's query.");
    set.add("query_only_on_change", &DynamicOptions::only_on_change)
        .doc("A row with the same query as the one before gets its results.");
  }
};

void bind(const Options& options, StepContext& step) {
  DatabaseStep database = database_step(step, options);
  const Fields fields = step.fields();
  for (const Parameter& parameter : options.parameters) database.values.append(require(fields, parameter.field));
  step.emit(query_with(step, database, options.query(step, database.link), options.runs()));
}

Expr with_variables(const Expr& text, const Variables& variables) {
  return call("expand", Type::String, Purity::Total, {text},
              [&variables](std::span<const Column> texts, size_t rows, RowErrors& /*errors*/) {
                TextBuilder expanded(rows);
                for (size_t row = 0; row < rows; ++row)
                  expanded.set(row, variables.expand(texts[0].view<Text>()[row].view()));
                return expanded.finish();
              });
}

void bind_dynamic(const DynamicOptions& options, StepContext& step) {
  DatabaseStep database = database_step(step, options);
  const Fields fields = step.fields();
  Operand sql = as_text(fields, require(fields, options.field));
  if (options.replaces_variables) sql.value = with_variables(sql.value, step.variables());
  database.values.append(sql);
  step.emit(
      query_from_rows(step, database, options.query(step, database.link), options.runs(), options.only_on_change));
}

const Step registration = define_step("DBJoin", bind)
                              .stateless()
                              .rejects("DBJOIN001")
                              .doc("Joins each row with the results of a query that takes its values.");
const Step dynamic = define_step("DynamicSQLRow", bind_dynamic)
                         .stateless()
                         .rejects("DynamicSQLRow001")
                         .doc("Joins each row with the results of the query that it holds.");

}  // namespace
}  // namespace samovar::kettle
