#include "connect/process.hpp"
#include "kettle/entry_log.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  FilePath file, folder;
  bool is_inline = false, for_each_row = false, rows_as_arguments = false;
  std::string script;
  EntryLogOptions log;

  static void describe(OptionSet<Options>& set) {
    set.add("filename", &Options::file).doc("The program. It gets `argument0`, `argument1` and so on.");
    set.add("insertScript", &Options::is_inline).doc("Runs `script` instead.");
    set.add("script", &Options::script).doc("A script. The job's variables are pasted into its text.");
    set.add("work_directory", &Options::folder).doc("Its working folder.");
    set.add("exec_per_row", &Options::for_each_row).doc("Runs once for each result row, until one run fails.");
    set.add("arg_from_previous", &Options::rows_as_arguments).doc("The arguments are that row's values, or all rows'.");
    set.add("log", &Options::log).tag(".");
  }
};

// Kettle quotes these for a shell, although none reads them.
std::vector<std::string> values_of_all_rows(const EntryContext& entry) {
  std::vector<std::string> values;
  entry.result.rows.for_each([&](const ResultRow& row) {
    for (const std::string& text : row.texts(entry.settings())) {
      const bool is_quoted = text.find(' ') != std::string::npos && text.find('\'') == std::string::npos;
      values.push_back(is_quoted ? "'" + text + "'" : text);
    }
    return true;
  });
  return values;
}

void run_once(Command command, const std::vector<std::string>& arguments, Log& log, EntryContext& entry) {
  command.words.insert(command.words.end(), arguments.begin(), arguments.end());
  const auto log_line = [&](OutputKind kind, std::string_view line) {
    const bool is_error = kind == OutputKind::Errors;
    log.write(is_error ? LogLevel::Error : LogLevel::Basic, entry.name(),
              fmt::format("({}) {}", is_error ? "stderr" : "stdout", line));
  };
  entry.result.exit_status = run_process(command, log_line, entry.job().stop_token());
  if (entry.result.exit_status != 0)
    entry.fail(invalid("the script ended with the status {}", entry.result.exit_status));
}

bool run(const Options& options, EntryContext& entry) {
  std::optional<TemporaryScript> script;
  if (options.is_inline) {
    script.emplace(entry.job().resources().spill_folder,
                   replace_all(replace_all(entry.expand(options.script), "\r\n", "\n"), "\r", "\n"));
  }
  const Command command{{script ? script->path() : entry.path(options.file)},
                        trimmed(options.folder.text).empty() ? "" : entry.path(options.folder),
                        entry.job().variables()->own()};
  if (!command.folder.empty() && !entry.files().is_folder(command.folder)) {
    throw environment("the folder \"{}\" does not exist", command.folder).at(options.folder.place);
  }
  with_entry_log(options.log, entry, [&](Log& log) {
    if (!options.for_each_row) {
      return run_once(command, options.rows_as_arguments ? values_of_all_rows(entry) : listed_arguments(entry), log,
                      entry);
    }
    for_each_result_row(entry, [&](const ResultRow& row) {
      run_once(command, options.rows_as_arguments ? row.texts(entry.settings()) : listed_arguments(entry), log, entry);
    });
  });
  return entry.result.errors == 0;
}

const Entry registration =
    define_entry("SHELL", run)
        .doc("Runs a program or a script, with the job's variables in its environment. True if it exits with 0.");

}  // namespace
}  // namespace samovar::kettle
