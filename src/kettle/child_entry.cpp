#include "kettle/child_entry.hpp"

namespace samovar::kettle {

void ChildEntryOptions::describe(OptionSet<ChildEntryOptions>& set) {
  using T = ChildEntryOptions;
  set.add("child", &T::child).tag(".");
  set.add("exec_per_row", &T::for_each_row).doc("Runs once for each result row, until one run fails.");
  set.add("arg_from_previous", &T::row_as_arguments)
      .doc("Passes that row as the arguments, instead of `argument0`, `argument1` and so on.");
  set.add("parameters", &T::parameters);
  set.add("params_from_previous", &T::copies_previous).doc("For a job: passes this job's parameters in any case.");
  set.add("log", &T::log).tag(".");
  set.add("slave_server_name", &T::server).variables().doc("Not supported.");
  set.add("cluster", &T::is_clustered).doc("Not supported.");
  set.add("run_configuration", &T::run_configuration).variables().doc("Only a local one is supported.");
}

void ChildEntryOptions::require_local() const {
  if (!run_configuration.empty() && fold_case(run_configuration).find("local") == std::string::npos) {
    throw unsupported("the run configuration {} is not supported; only a local one is", shown(run_configuration));
  }
  if (run_configuration.empty() && (is_clustered || !server.empty())) {
    throw unsupported("running on a slave server or a cluster is not supported");
  }
}

Invocation ChildEntryOptions::invocation(const XmlDocument& document, const DocumentRun& job,
                                         const FieldValue& field_value) const {
  if (is_job(document)) return {parameters_for_job(document, parameters, job, field_value, copies_previous)};
  return {parameters_for(document, parameters, *job.variables(), field_value, false), parameters.passes_all};
}

void call_child(const XmlDocument& child, const ChildEntryOptions& options, EntryContext& entry,
                const std::function<void(Invocation)>& run_once) {
  with_entry_log(options.log, entry, [&](Log& log) {
    std::vector<std::string> arguments = listed_arguments(entry);
    if (arguments.empty()) arguments = entry.job().invocation().arguments;
    const auto call = [&](const FieldValue& field_value) {
      Invocation invocation = options.invocation(child, entry.job(), field_value);
      invocation.arguments = arguments;
      invocation.previous = entry.result;
      invocation.log = &log;
      run_once(std::move(invocation));
    };
    if (!options.for_each_row) return call({});
    for_each_result_row(entry, [&](const ResultRow& row) {
      entry.result.rows = options.row_as_arguments
                              ? ResultRows()
                              : ResultRows(row.schema, row.batch.slice(row.index, 1), entry.job().resources());
      if (options.row_as_arguments) arguments = row.texts(entry.settings());
      call([&](const std::string& field) { return row.text(row.schema.require(field), entry.settings()); });
    });
  });
}

}  // namespace samovar::kettle
