#include <fcntl.h>

#include <sstream>

#include "base/local_file.hpp"
#include "base/strings.hpp"
#include "clover/fixed_text.hpp"
#include "clover/text_reading.hpp"
#include "clover/writing.hpp"
#include "connect/process.hpp"
#include "data/column_builder.hpp"
#include "engine/plan_passes.hpp"
#include "formats/text_encoder.hpp"
#include "operators/hops.hpp"
#include "operators/pacing.hpp"

namespace samovar::clover {
namespace {

struct Options {
  std::string command, interpreter, environment, charset = "ISO-8859-1";
  FilePath output_file, folder;
  bool appends = false, ignores_status = false;
  int error_lines = 2;

  static void describe(OptionSet<Options>& set) {
    set.add("command", &Options::command)
        .required()
        .doc("A script. In 2.3, without an interpreter: a program and its arguments, which no shell reads.");
    set.add("interpreter", &Options::interpreter).doc("What runs the script, for whose file ${} stands: sh ${}.");
    set.add("workingDirectory", &Options::folder).doc("The folder to run it in.");
    set.add("environment", &Options::environment)
        .doc("Such as A=1;B=2. A value is appended to an existing one, as for PATH, unless it ends with !false.");
    set.add("charset", &Options::charset).doc("Encoding of the records that it reads and writes.");
    set.add("outputFile", &Options::output_file).doc("Without an output port: a file for all that it prints.");
    set.add("append", &Options::appends).doc("Adds to that file.");
    set.add("capturedErrorLines", &Options::error_lines).doc("How many lines of its error output a failure shows.");
    set.add("ignoreExitValue", &Options::ignores_status).doc("A status other than 0 is no failure.");
  }
};

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

Command surroundings(const Options& options, const NodeContext& node) {
  Command command{.folder = options.folder.empty() ? "" : node.path(options.folder)};
  for (const std::string& entry : split(options.environment, ";")) {
    const size_t sign = entry.find('='), flag = entry.find('!');
    if (trimmed(entry).empty()) continue;
    if (sign == std::string::npos) throw invalid("an entry is not NAME=VALUE").at({.option = "environment"});
    const std::string name(trimmed(entry.substr(0, entry.find_first_of(":="))));
    std::string value(trimmed(entry.substr(sign + 1, flag == std::string::npos ? flag : flag - sign - 1)));
    if (value.size() > 1 && value.front() == '"' && value.back() == '"') value = value.substr(1, value.size() - 2);
    const char* old = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): never set
    const bool appends = old != nullptr && (flag == std::string::npos || is_yes(entry.substr(flag + 1)));
    command.environment[name] = appends ? fmt::format("{}:{}", old, value) : value;
  }
  return command;
}

// The records go to and from the command by way of private files. It emits the path of the one with the output.
class RunCommand final : public Stage {
 public:
  RunCommand(const Options& options, const NodeContext& node)
      : options_(options),
        id_(node.id()),
        command_(surroundings(options, node)),
        encoder_(options.charset),
        gives_records_(!node.outputs().empty()),
        log_path_(options.output_file.empty() || gives_records_ ? "" : node.path(options.output_file)) {
    if (options.interpreter.empty() && node.version() == Version::V4) options_.interpreter = "${}";
    if (!options.interpreter.empty() && options.interpreter.find("${}") == std::string::npos) {
      throw invalid("it has no ${{}} to stand for the script").at({.option = "interpreter"});
    }
    if (words_of(options.command).empty()) throw invalid("it is blank").at({.option = "command"});
    for (size_t i = 0; !node.inputs().empty() && i < node.input().metadata.fields.size(); ++i) {
      const FieldMetadata& field = node.input().metadata.fields[i];
      const Expr text = written_text(node, node.input(), i);
      texts_.push_back(field.is_fixed() ? fixed_text(text, field, field.size, {}) : text);
      spelling_.fields.push_back({field.delimiters.empty() ? "" : field.delimiters.front()});
    }
  }

  std::string describe() const override { return "run a command"; }
  Effects effects() const override { return {.writes = true, .files_written = {std::string(any_file)}}; }

  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& errors) const override {
    auto rows = std::make_shared<delimited::WrittenRows>(
        delimited::RowWriter(spelling_).write(Evaluation(parcel, errors)(texts_), parcel.rows));
    if (const std::optional<size_t> row = encoder_.encode(*rows)) {
      errors.add(*row, encoder_.problem_with(rows->rows(*row, *row + 1)).value_or(""));
    }
    parcel.prepared = std::move(rows);
  }

  void run(Ports& ports) override {
    const std::string& folder = ports.run().spill_folder;
    const TemporaryScript input(folder, ""), script(folder, options_.command);
    LocalFile file(input.path(), O_WRONLY, input.path());
    while (const auto parcel = ports.read()) file.write(parcel->prepared_as<delimited::WrittenRows>().all());
    file.close();
    command_.words = words_of(options_.interpreter.empty() ? options_.command : options_.interpreter);
    for (std::string& word : command_.words) word = replace_all(word, "${}", script.path());
    command_.input_file = input.path();
    if (gives_records_) command_.output_file = output_.emplace(folder, "").path();
    execute(ports);
    if (gives_records_) ports.emit({1, {constant_text(command_.output_file)}});
  }

 private:
  void execute(Ports& ports) const {
    std::unique_ptr<ByteSink> log;
    if (!log_path_.empty()) log = ports.create_file(log_path_, {.append = options_.appends});
    std::string complaints;
    int status = 0, shown_lines = 0;
    const auto take = [&](OutputKind kind, std::string_view line) {
      if (kind == OutputKind::Errors && shown_lines++ < options_.error_lines) complaints.append("\n  ").append(line);
      log ? log->write(std::string(line) + '\n') : ports.run().log.write(LogLevel::Basic, id_, line);
    };
    run_until_cancelled(ports, [&](const std::stop_token& stop) { status = run_process(command_, take, stop); });
    if (log) log->close();
    if (status != 0 && !options_.ignores_status)
      throw invalid("the command ended with the status {}{}", status, complaints);
  }

  Options options_;
  std::string id_;
  Command command_;
  TextEncoder encoder_;
  bool gives_records_;
  std::string log_path_;
  std::vector<Expr> texts_;
  delimited::Spelling spelling_;
  std::optional<TemporaryScript> output_;
};

void bind(const Options& options, NodeContext& node) {
  const Stream input = node.inputs().empty() ? empty_stream(node, {}) : node.input().stream;
  Stream path = node.add(std::make_unique<RunCommand>(options, node), {input}, Schema({{"output of the command"}}));
  path.has_no_rows = false;
  if (node.outputs().empty()) return;
  TextReaderOptions reading;
  reading.charset = options.charset;
  RecordSource source =
      delimited_source(node, node.output(), delimited_text(node.output(), reading), usual_trimming(reading));
  // A preview skips the command, and so has no path.
  source.files =
      files_for_rows(path, {column_at(path.schema, 0)}, Pace::AllNamesFirst,
                     [](const FileSystem& /*files*/, const std::vector<std::string>& texts) {
                       return std::vector<InputFile>(texts[0].empty() ? 0 : 1, {texts[0], "the command's output"});
                     });
  node.emit(0, read_records(node, reading, node.output(), std::move(source)));
}

const Component registration =
    define_component("SYS_EXECUTE", bind)
        .ports(1, 1)
        .doc("Runs a command once. It reads the input's records as text, and prints the output's.");

}  // namespace
}  // namespace samovar::clover
