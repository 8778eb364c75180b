#include "kettle/child_entry.hpp"

namespace samovar::kettle {

void PassedParameter::describe(OptionSet<PassedParameter>& set) {
  set.add("name", &PassedParameter::name).doc("Name of the parameter.");
  set.add("stream_name", &PassedParameter::field).doc("Field of the current result row that gives its value.");
  set.add("value", &PassedParameter::value).variables().doc("Its value.");
}

void ChildEntryOptions::describe(OptionSet<ChildEntryOptions>& set) {
  using T = ChildEntryOptions;
  set.add("child", &T::child).tag(".");
  set.add("exec_per_row", &T::for_each_row).doc("Runs once for each result row, until one run fails.");
  set.add("arg_from_previous", &T::row_as_arguments)
      .doc("Passes that row as the arguments, instead of `argument0`, `argument1` and so on.");
  set.add("parameters", &T::parameters).tag("parameters/parameter").doc("Parameters to pass.");
  set.add("passes_all", &T::passes_all).tag("parameters/pass_all_parameters").doc("Passes the job's own too.");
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

void call_child(const ChildEntryOptions& options, EntryContext& entry,
                const std::function<void(Invocation, const ResultRow*)>& run_once) {
  with_entry_log(options.log, entry, [&](Log& log) {
    std::vector<std::string> arguments = listed_arguments(entry);
    if (arguments.empty()) arguments = entry.job().invocation().arguments;
    if (!options.for_each_row)
      return run_once({.arguments = arguments, .previous = entry.result, .log = &log}, nullptr);
    for_each_result_row(entry, [&](const ResultRow& row) {
      entry.result.rows = options.row_as_arguments
                              ? ResultRows()
                              : ResultRows(row.schema, row.batch.slice(row.index, 1), entry.job().resources());
      run_once({.arguments = options.row_as_arguments ? row.texts(entry.settings()) : arguments,
                .previous = entry.result,
                .log = &log},
               &row);
    });
  });
}

std::string field_value(const PassedParameter& parameter, const ResultRow* row, const EntryContext& entry) {
  if (row == nullptr || trimmed(parameter.field).empty()) return {};
  return row->text(row->schema.require(parameter.field), entry.settings());
}

}  // namespace samovar::kettle
