#include "kettle/java/run_services.hpp"

#include "connect/database/queries.hpp"
#include "kettle/child_document.hpp"
#include "kettle/connections.hpp"
#include "kettle/java/metadata.hpp"
#include "kettle/job_run.hpp"
#include "kettle/transformation_run.hpp"

namespace samovar::kettle {

using java::Object;

RunServices::RunServices(DocumentRun& run) : run_(run) {
  define_facts();
  define_databases();
  services_.define("variable", [&run](Arguments given) { return variable_to_java(*run.variables(), given[0]); });
  services_.define("setVariable", [&run](Arguments given) { run.set_variable(given[0].text(), given[1].text()); });
  services_.define("expand", [&run](Arguments given) { return run.variables()->expand(given[0].text()); });
  services_.define("stop", [&run](Arguments) { run.stop(); });
  services_.define("parentJob", [this](Arguments) { return above(run_.parent_job()); });
  services_.define("parentTrans", [this](Arguments) {
    return above(run_.caller() != nullptr && !run_.caller()->is_job() ? run_.caller() : nullptr);
  });
  services_.define_catchable("runChild", [this](Arguments given) { return run_child(given); });
}

void RunServices::define_facts() {
  services_.define("name", [this](Arguments) { return run_.name(); });
  services_.define("file", [this](Arguments) { return run_.document().path; });
  services_.define("batchId", [this](Arguments) { return run_.batch_id; });
  services_.define("isStopped", [this](Arguments) { return run_.stop_token().stop_requested(); });
  services_.define("previousResult", [this](Arguments) { return result_to_java(run_.invocation().previous); });
  services_.define("parameters", [this](Arguments) {
    std::vector<std::string> names;
    for (const Parameter& parameter : declared_parameters(run_.document())) names.push_back(parameter.name);
    return names;
  });
  services_.define("variables", [this](Arguments) {
    std::vector<std::string> names;
    const std::shared_ptr<const Variables> variables = run_.variables();
    for (const auto& [name, value] : variables->own()) names.push_back(name);
    return names;
  });
}

void RunServices::define_databases() {
  const auto session = [this](Arguments given) -> db::Connection& {
    const std::string name = given[0].text();
    if (!connections_.contains(name)) connections_.emplace(name, connect(run_, name));
    return *connections_.at(name);
  };
  services_.define_catchable("connect", [session](Arguments given) {
    session(given);
    return Object();
  });
  services_.define_catchable("execute", [session](Arguments given) {
    db::run_script(session(given), given[1].text(), true);
    return Object();
  });
  services_.define_catchable("query", [this, session](Arguments given) {
    const db::Rows rows = db::query(session(given), given[1].text());
    return std::vector<Object>(1, table_to_java(rows.schema, rows.batch));
  });
  services_.define("disconnect", [this](Arguments given) { connections_.erase(given[0].text()); });
}

Object RunServices::above(DocumentRun* run) {
  if (run == nullptr) return {};
  if (!above_.contains(run)) above_[run] = std::make_unique<RunServices>(*run);
  return above_[run]->handle();
}

// Whether it is a job; its file or else its text; the parameters' names and values; the arguments; the result rows.
Object RunServices::run_child(Arguments given) {
  const DocumentKind kind = given[0].boolean() ? DocumentKind::Job : DocumentKind::Transformation;
  const std::shared_ptr<const XmlDocument> document =
      given[2].is_null() ? load_child({.file = {run_.variables()->expand(given[1].text())}}, kind, run_)
                         : std::make_shared<XmlDocument>(XmlDocument::parse(given[2].text(), run_.document().path));
  Invocation invocation{.arguments = given[5].texts(), .previous = {.rows = rows_from_java(given[6])}};
  const std::vector<std::string> names = given[3].texts(), values = given[4].texts();
  for (size_t i = 0; i < names.size(); ++i) invocation.parameters.emplace_back(names[i], values[i]);
  DocumentRun child(run_.family(), &run_, document, std::move(invocation));
  const auto ended = [&](const auto& outcome, bool has_started) {
    for (const Error& error : outcome.errors) {
      if (!has_started || error.kind == ErrorKind::Unsupported) throw Error(error);
    }
    return result_to_java(outcome.result);
  };
  if (child.is_job()) {
    const JobOutcome outcome = run_job(child);
    return ended(outcome, outcome.has_started);
  }
  const TransformationOutcome outcome = run_transformation(child);
  return ended(outcome, !outcome.steps.empty());
}

Object RunServices::table_to_java(const Schema& schema, const Batch& batch) const {
  return std::vector<Object>{fields_to_java(schema, run_.resources().values), batch};
}

Object RunServices::result_to_java(const Result& result) const {
  const LineCounts& lines = result.lines;
  const std::vector<Object> counts{result.errors, lines.input,    lines.output,  lines.read,        lines.written,
                                   lines.updated, lines.rejected, lines.deleted, result.exit_status};
  std::vector<Object> tables;
  result.rows.for_each([&](const ResultRow& row) {
    if (row.index == 0) tables.push_back(table_to_java(row.schema, row.batch));
    return true;
  });
  std::vector<std::string> files;
  for (const ResultFile& file : result.files) files.push_back(file.path);
  return std::vector<Object>{result.is_true, counts, tables, files};
}

ResultRows RunServices::rows_from_java(const Object& tables) const {
  ResultRows rows;
  for (const Object& table : tables.items()) {
    const std::vector<Object> parts = table.items();
    rows.append({fields_from_java(parts[0], {}, run_.resources().values), parts[1].batch(), run_.resources()});
  }
  return rows;
}

}  // namespace samovar::kettle
