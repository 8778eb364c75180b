#include <algorithm>
#include <filesystem>

#include "base/stop_signals.hpp"
#include "base/strings.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/kettle_tool.hpp"
#include "connect/file_operations.hpp"
#include "kettle/export.hpp"
#include "kettle/log_lines.hpp"
#include "kettle/repository.hpp"
#include "runner/root_run.hpp"

namespace samovar::cli {
namespace {

using Option = KettleOptions::Option;

std::vector<Option> options_of(const KettleTool& tool) {
  std::vector<Option> options = {
      {"file", "FILE", "The document to run"},
      {"param", "NAME=VALUE", "Set a parameter that the document declares"},
      {"level", "LEVEL", "Nothing, Error, Minimal, Basic (default), Detailed, Debug or Rowlevel"},
      {"logfile", "FILE", "Also append the log to this file"},
      {"rep", "NAME", "A file repository of repositories.xml, or its folder"},
      {"dir", "FOLDER", "The folder in that repository (default: /)"},
      {tool.name_option, "NAME", "The document in that folder"},
      {"norep", "", "Ignore -rep"},
      {"listparam", "", "List the document's parameters"},
      {"listrep", "", "List the repositories"},
      {"listdir", "", "List the folders in -dir"},
      {tool.list_option, "", "List the documents in -dir"},
      {"version", "", "Show the version"},
      {"log", "FILE"},
      {"initialDir", "FOLDER"},
      {"user", "NAME"},
      {"pass", "PASSWORD"},
      {"trustuser", "Y"},
      {"maxloglines", "N"},
      {"maxlogtimeout", "MINUTES"},
  };
  if (tool.is_pan()) {
    options.insert(
        options.end(),
        {{"exprep", "FILE", "Export the repository into one file"}, {"safemode"}, {"metrics"}, {"jarfile", "FILE"}});
  } else {
    options.insert(options.end(), {{"export", "FILE", "Zip the job with the documents that it calls"},
                                   {"resume", "", "Go on from the entry that failed"},
                                   {"custom", "NAME=VALUE"}});
  }
  return options;
}

std::string usage(const KettleTool& tool) {
  std::string text = fmt::format("Usage: {} -file=FILE [OPTION]... [ARGUMENT]...\n\nOptions:\n", fold_case(tool.name));
  for (const auto& [name, value_name, help] : options_of(tool)) {
    const std::string form = fmt::format("-{}{}{}", name, value_name.empty() ? "" : "=", value_name);
    if (!help.empty()) text += fmt::format("  {:20}{}\n", form, help);
  }
  return text;
}

// Kettle takes any other spelling for Basic.
std::pair<LogLevel, std::string_view> level_named(std::string_view name) {
  for (const std::string_view known : {"Nothing", "Error", "Minimal", "Detailed", "Debug", "Rowlevel"}) {
    if (name == known) return {*parse_log_level(known), known == "Rowlevel" ? "Row Level (very detailed)" : known};
  }
  return {LogLevel::Basic, "Basic"};
}

std::string elapsed_text(int64_t seconds) {
  if (seconds <= 60) return fmt::format("{} seconds", seconds);
  std::string text =
      fmt::format("{} minutes and {} seconds ({} seconds total)", seconds / 60 % 60, seconds % 60, seconds);
  if (seconds >= 3600) text = fmt::format("{} hours, {}", seconds / 3600 % 24, text);
  return seconds >= 86'400 ? fmt::format("{} days, {}", seconds / 86'400, text) : text;
}

std::string exact_time(Date time) { return fmt::format("{}.{:03}", kettle::log_time(time), time.millis % 1000); }

// One call of `pan` or `kitchen`.
class Call {
 public:
  Call(const KettleTool& tool, const KettleOptions& options, Log& log, std::stop_token stop)
      : tool_(tool), options_(options), log_(log), session_({}, log), stop_(std::move(stop)) {}

  int run() {
    Request request{.parameters = options_.parameters, .arguments = options_.arguments, .takes_only_declared = true};
    std::shared_ptr<const XmlDocument> document;
    try {
      request.repository = repository();
      if (list_repository(tool_, options_, request.repository, session_))
        return code(tool_.is_pan() ? KettleExit::Success : KettleExit::NotLoaded);
      request.path = path(request.repository);
      document = load_document(session_, request.path);
      if (document->root.name != (tool_.is_pan() ? "transformation" : "job")) {
        throw invalid("\"{}\" is not a {}", request.path, tool_.is_pan() ? "transformation" : "job");
      }
    } catch (const std::exception&) {
      say(LogLevel::Error, current_error().describe());
      return code(tool_.is_pan() && request.path == options_["file"] && !request.path.empty() ? KettleExit::Errors
                                                                                              : KettleExit::NotLoaded);
    }
    if (options_.is_on("listparam")) return list_parameters(*document);
    if (!options_["export"].empty()) return export_job(request);
    return execute(request, *document);
  }

 private:
  static int code(KettleExit exit) { return static_cast<int>(exit); }
  void say(LogLevel level, std::string_view text) const { log_.write(level, tool_.name, text); }

  std::string repository() const {
    std::string name = session_.variables().get("KETTLE_REPOSITORY");
    if (name.empty()) name = options_["rep"];
    if (name.empty() || options_.is_on("norep")) return {};
    return kettle::repository_folder(name, session_.variables(), session_.resources().path_maps);
  }

  std::string path(const std::string& repository) const {
    if (!options_["jarfile"].empty()) throw unsupported("-jarfile is not supported; unpack the file and use -file");
    const std::string name = options_[tool_.name_option];
    if (!repository.empty() && !name.empty()) {
      std::string stored = kettle::repository_path(repository, options_["dir"], name) +=
          kettle::extension_of(tool_.kind);
      if (options_["file"].empty() || std::filesystem::exists(stored)) return stored;
    }
    if (options_["file"].empty()) throw invalid("nothing to run: give -file, or -rep with -{}", tool_.name_option);
    return options_["file"];
  }

  int list_parameters(const XmlDocument& document) const {
    for (const auto& [name, default_value, description] : kettle::declared_parameters(document)) {
      const auto given = std::ranges::find(options_.parameters, name, &NamedValues::value_type::first);
      print(stdout,
            fmt::format("Parameter: {}={}{}{} : {}\n", name, given == options_.parameters.end() ? "" : given->second,
                        default_value.empty() ? "" : ", default=", default_value, description));
    }
    return code(KettleExit::NotLoaded);
  }

  int export_job(const Request& request) const {
    const BoundDocument job(session_, request);
    if (!job.problems().empty()) throw Error(job.problems().front());
    kettle::export_with_children(*job.kettle_run(), options_["export"]);
    say(LogLevel::Minimal, fmt::format("Exported the job to {}", options_["export"]));
    return code(KettleExit::NotLoaded);
  }

  int execute(const Request& request, const XmlDocument& document) const {
    const RunReport report =
        run_document(session_, request, {.logs_steps = true, .stop = stop_, .resumes = options_.is_on("resume")});
    // A job has logged the errors of its entries.
    if (report.entries.empty()) {
      for (const Error& error : report.errors) say(LogLevel::Error, error.describe());
    }
    const bool has_succeeded = report.status == RunStatus::Succeeded;
    const Date end = kettle::current_time();
    say(LogLevel::Minimal, "Finished!");
    if (!has_succeeded && !tool_.is_pan()) say(LogLevel::Error, "Finished with errors");
    say(LogLevel::Minimal, fmt::format("Start={}, Stop={}", exact_time(report.start), exact_time(end)));
    const int64_t seconds = (end.millis - report.start.millis) / 1000;
    say(LogLevel::Minimal, fmt::format("Processing ended after {}.", elapsed_text(seconds)));
    if (has_succeeded) {
      for (const StepCounts& step : report.steps) log_step(document.root.text_at("info/name"), step, seconds);
      return code(KettleExit::Success);
    }
    if (!tool_.is_pan()) return code(KettleExit::Errors);
    if (report.status == RunStatus::NotStarted && report.errors.front().kind == ErrorKind::Environment)
      return code(KettleExit::NotPrepared);
    return static_cast<int>(
        parse_integer(session_.variables().get("KETTLE_TRANS_PAN_JVM_EXIT_CODE")).value_or(code(KettleExit::Errors)));
  }

  void log_step(const std::string& subject, const StepCounts& step, int64_t seconds) const {
    const uint64_t lines = std::max(step.read, step.written);
    log_.write(LogLevel::Basic, subject,
               fmt::format("Step {}.{} ended successfully, processed {} lines. ( {} lines/s)", step.name, step.copy,
                           lines, seconds > 0 ? std::to_string(lines / seconds) : "-"));
  }

  const KettleTool& tool_;
  const KettleOptions& options_;
  Log& log_;
  Session session_;
  std::stop_token stop_;
};

int run_logged(const KettleTool& tool, const KettleOptions& options, size_t word_count, Log& log,
               const StopSignals& signals) {
  for (const std::string& complaint : options.complaints) log.write(LogLevel::Error, "Command Line Options", complaint);
  if (!options.is_complete && tool.is_pan()) return static_cast<int>(KettleExit::BadOption);
  if (!options["level"].empty())
    log.write(LogLevel::Minimal, tool.name,
              fmt::format("Logging is at level : {}", level_named(options["level"]).second));
  if (options.is_on("version")) {
    log.write(LogLevel::Basic, tool.name, "Kettle version 8.2.0.7, as run by samovar " SAMOVAR_VERSION);
    if (word_count == 1) return static_cast<int>(KettleExit::Version);
  }
  log.write(LogLevel::Minimal, tool.name, "Start of run.");
  const int code = Call(tool, options, log, signals.token()).run();
  return code != 0 && signals.exit_code() != 0 ? signals.exit_code() : code;
}

int run_tool(const KettleTool& tool, const std::vector<std::string>& words) {
  if (words.empty() || words == std::vector<std::string>{"--help"}) {
    print(stdout, usage(tool));
    return static_cast<int>(KettleExit::Usage);
  }
  const StopSignals signals;
  const KettleOptions options(words, options_of(tool));
  const LogLevel level = level_named(options["level"]).first;
  Log console(level, [](LogLevel message_level, std::string_view subject, std::string_view text) {
    print(message_level == LogLevel::Error ? stderr : stdout, kettle::log_lines(message_level, subject, text));
  });
  std::optional<kettle::LogFile> file;
  try {
    const std::string path = options[options["logfile"].empty() ? "log" : "logfile"];
    // Airflow names the console as the file, which would show every line twice.
    if (!path.empty() && path != "/dev/stdout") {
      const std::string local = local_path(path, {});
      create_folder(folder_of(local));
      file.emplace(local, true, level, &console);
    }
    const int code = run_logged(tool, options, words.size(), file ? file->log() : console, signals);
    if (file) file->close();
    return code;
  } catch (...) {
    (file ? file->log() : console).write(LogLevel::Error, tool.name, current_error().describe());
    return static_cast<int>(KettleExit::Unexpected);
  }
}

}  // namespace

int pan_main(int count, char** words) {
  return run_tool({"Pan", kettle::DocumentKind::Transformation, "trans", "listtrans"}, {words + 1, words + count});
}

int kitchen_main(int count, char** words) {
  return run_tool({"Kitchen", kettle::DocumentKind::Job, "job", "listjobs"}, {words + 1, words + count});
}

}  // namespace samovar::cli
