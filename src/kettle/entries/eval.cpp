#include "kettle/entry.hpp"
#include "kettle/javascript/compiler.hpp"
#include "kettle/javascript/host.hpp"
#include "kettle/javascript/wire.hpp"
#include "kettle/root_variables.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  std::string script;
  static void describe(OptionSet<Options>& set) {
    set.add("script", &Options::script).doc("JavaScript. The value of its last statement is the entry's result.");
  }
};

// Under the names of Kettle's getters.
std::vector<std::pair<std::string_view, int64_t*>> counters_of(Result& result) {
  LineCounts& lines = result.lines;
  return {{"NrErrors", &result.errors},       {"EntryNr", &result.entry_nr},
          {"NrLinesInput", &lines.input},     {"NrLinesOutput", &lines.output},
          {"NrLinesRead", &lines.read},       {"NrLinesWritten", &lines.written},
          {"NrLinesUpdated", &lines.updated}, {"NrLinesRejected", &lines.rejected},
          {"NrLinesDeleted", &lines.deleted}, {"NrFilesRetrieved", &lines.files_retrieved}};
}

// `is_kept` has a flag for each row.
ResultRows kept_rows(const ResultRows& rows, std::span<const char> is_kept, const Resources& resources) {
  ResultRows kept;
  size_t next = 0;
  rows.for_each([&](const ResultRow& row) {
    if (row.index > 0) return true;
    Selection selection;
    for (RowIndex i = 0; i < row.batch.rows; ++i) {
      if (is_kept[next++] != 0) selection.push_back(i);
    }
    if (!selection.empty()) kept.append({row.schema, row.batch.select(selection), resources});
    return true;
  });
  return kept;
}

void define_result(ScriptHost& host, EntryContext& entry) {
  host.define("resultTables", [&] {
    const js::Value tables = host.array();
    entry.result.rows.for_each([&](const ResultRow& row) {
      if (row.index == 0) tables.put(tables.size(), table_to_script(host, row.schema, row.batch, entry.settings()));
      return true;
    });
    return tables;
  });
  host.define("keepResultRows", [&](js::Value is_kept) {
    entry.result.rows = kept_rows(entry.result.rows, is_kept.bytes(), entry.job().resources());
  });
  host.define("resultFiles", [&] {
    return host.array(entry.result.files, [&](const ResultFile& file) { return host.make(file.path); });
  });
}

bool run(const Options& options, EntryContext& entry) {
  const std::shared_ptr<const Variables> variables = entry.job().variables();
  ScriptHost host({entry.job(), *variables, entry.files(), entry.log(), entry.name()},
                  [stop = entry.job().stop_token()] { return stop.stop_requested(); });
  define_result(host, entry);
  Result& result = entry.result;
  const js::Value state =
      host.object({{"Result", host.make(result.is_true)}, {"ExitStatus", host.make(result.exit_status)}});
  for (const auto& [name, value] : counters_of(result)) state.set(name, host.make(*value));
  const std::string program = compile_entry_script(options.script, java::settings_of(*variables, {}));
  const bool is_true = host.call("entry", "evaluate", {host.make(program), state}).boolean();
  for (const auto& [name, value] : counters_of(result)) *value = static_cast<int64_t>(state[name].number());
  result.exit_status = static_cast<int>(state["ExitStatus"].number());
  result.errors = 0;
  return is_true;
}

void validate(const Options& options) { compile_entry_script(options.script, java::settings_of(root_variables(), {})); }

const Entry registration =
    define_entry("EVAL", run, validate)
        .keeps_errors()
        .doc("Runs JavaScript that decides between success and failure. See [JavaScript](javascript.md).");

}  // namespace
}  // namespace samovar::kettle
