#include "base/strings.hpp"
#include "clover/aggregation.hpp"
#include "clover/component.hpp"
#include "data/column_builder.hpp"
#include "engine/execution.hpp"
#include "engine/plan_passes.hpp"
#include "expr/functions/logic.hpp"
#include "operators/generate.hpp"
#include "operators/pacing.hpp"
#include "operators/project.hpp"
#include "operators/rewrites.hpp"
#include "operators/route.hpp"
#include "operators/sequential.hpp"

namespace samovar::clover {
namespace {

struct Options {
  FilePath graph, log_file;
  std::string passed, arguments;
  bool is_same_instance = true, ignores_failure = false, appends_log = false, makes_folders = false;

  static void describe(OptionSet<Options>& set) {
    set.add("graphName", &Options::graph)
        .doc("The graph to run. Unset: the first field of each input record names one.");
    set.add("paramsToPass", &Options::passed).doc("Names of this graph's parameters to give it, between semicolons.");
    set.add("sameInstance", &Options::is_same_instance)
        .doc("Otherwise it gets cloverCmdLineArgs instead. No JVM starts.");
    set.add("cloverCmdLineArgs", &Options::arguments)
        .doc("Its parameters, as -P:NAME=VALUE. An input record's second field overrules this.");
    set.add("ignoreGraphFail", &Options::ignores_failure).doc("A run that fails only gives a record to port 1.");
    set.add("logFile", &Options::log_file).doc("A file for its log.");
    set.add("logAppend", &Options::appends_log).doc("Adds to that file.");
    set.add("makeDirs", &Options::makes_folders).doc("Makes that file's folder if need be.");
  }
};

// A parameter that each graph hands to those that it runs.
constexpr std::string_view depth_name = "SAMOVAR_GRAPH_DEPTH";
constexpr int64_t deepest = 50;

NamedValues parameters_in(std::string_view arguments) {
  std::vector<std::string> words(1);
  bool is_quoted = false;
  for (const char c : arguments) {
    if (c == '"') {
      is_quoted = !is_quoted;
    } else if (is_quoted || std::isspace(static_cast<unsigned char>(c)) == 0) {
      words.back() += c;
    } else {
      words.emplace_back();
    }
  }
  NamedValues given;
  for (const std::string& word : words) {
    if (word == "-cfg" || word == "-contexturl" || word == "-locale" || word == "-timezone" ||
        word.starts_with("-V:")) {
      throw unsupported("the argument {} is not supported", word.substr(0, word.find(':')))
          .at({.option = "cloverCmdLineArgs"});
    }
    const size_t sign = word.find('=');
    if (word.starts_with("-P:") && sign != std::string::npos)
      given.emplace_back(word.substr(3, sign - 3), word.substr(sign + 1));
  }
  return given;
}

// Each input row has a graph's name and arguments. Each output row has Clover's five fields, and whether it succeeded.
class RunGraphs final : public Stage {
 public:
  RunGraphs(const Options& options, const NodeContext& node, std::vector<Expr> texts)
      : options_(options),
        parameters_(node.graph().parameters),
        id_(node.id()),
        log_path_(options.log_file.empty() ? "" : node.path(options.log_file)),
        depth_(parse_integer(parameters_.expand(fmt::format("${{{}}}", depth_name))).value_or(0) + 1),
        texts_(std::move(texts)) {
    if (!options.is_same_instance) parameters_in(options.arguments);
  }

  std::string describe() const override { return "run the graph " + samovar::describe(texts_[0]); }
  Effects effects() const override { return {.writes = true, .files_written = {std::string(any_file)}}; }

  void run(Ports& ports) override {
    std::unique_ptr<ByteSink> file;
    if (!log_path_.empty()) file = ports.create_file(log_path_, {options_.appends_log, options_.makes_folders, true});
    Log log(LogLevel::Basic, [&](LogLevel level, std::string_view subject, std::string_view text) {
      if (file) file->write(fmt::format("{} - {}\n", subject, text));
      ports.run().log.write(level, subject, text);
    });
    std::optional<Error> failure;
    for (std::optional<Parcel> parcel; !failure && (parcel = ports.read());) {
      for_each_row(ports, *parcel, texts_, [&](size_t /*row*/, const std::vector<std::string>& texts) {
        if (!failure && !texts[0].empty())
          failure = run_one(texts[0], given(texts[1]), file ? log : ports.run().log, ports);
      });
    }
    if (file) file->close();
    if (failure) throw *std::move(failure);
  }

 private:
  NamedValues given(const std::string& arguments) const {
    NamedValues values =
        options_.is_same_instance ? NamedValues() : parameters_in(arguments.empty() ? options_.arguments : arguments);
    for (const std::string& name : split(options_.is_same_instance ? options_.passed : "", ";")) {
      const std::string reference = fmt::format("${{{}}}", trimmed(name)), value = parameters_.expand(reference);
      if (value != reference) values.emplace_back(trimmed(name), value);
    }
    values.emplace_back(depth_name, std::to_string(depth_));
    return values;
  }

  std::vector<Error> problems_of(const std::string& name, const NamedValues& values, Log& log, Ports& ports) const {
    const RunContext& parent = ports.run();
    RunContext context({log, parent.pool, parent.memory, parent.values, parent.path_maps, parent.spill_folder,
                        parent.threads, parent.batch_rows, parent.connections, parent.servers, parent.rewrites});
    try {
      const XmlDocument document = XmlDocument::load(parameters_.path(name));
      if (document.root.name != "Graph") throw invalid("{} is no Clover graph", shown(name));
      Plan plan(context);
      if (auto problems = plan_graph(document, parameters_.root(), values, plan); !problems.empty()) return problems;
      optimise(plan);
      std::vector<Error> problems = missing_files(plan);
      if (!problems.empty()) return problems;
      run_until_cancelled(ports, [&](const std::stop_token& stop) {
        if (std::optional<Error> error = Execution(plan).run(stop)) problems.push_back(*std::move(error));
      });
      return problems;
    } catch (const Error& error) {
      return {error};
    }
  }

  // Returns what ends this graph too.
  std::optional<Error> run_one(const std::string& name, const NamedValues& values, Log& log, Ports& ports) const {
    using namespace std::chrono;
    if (depth_ > deepest) return invalid("graphs run each other more than {} deep, which is the limit", deepest);
    const auto start = steady_clock::now();
    log.write(LogLevel::Basic, id_, "Running the graph " + name);
    const std::vector<Error> problems = problems_of(name, values, log, ports);
    const bool is_ok = problems.empty();
    const std::string description =
        is_ok ? "" : fmt::format("Execution of graph '{}' failed! {}", name, problems.front().describe());
    log.write(LogLevel::Basic, id_, is_ok ? "Finished the graph " + name : description);
    if (!is_ok && !options_.ignores_failure) return Error(problems.front().kind, description);
    ports.emit({1,
                {constant_text(name), constant_text(is_ok ? "Finished successfully" : "Error"),
                 constant_text(description), constant_text(is_ok ? "FINISHED_OK" : "ERROR"),
                 constant_column<int64_t>(duration_cast<milliseconds>(steady_clock::now() - start).count()),
                 constant_column(is_ok)}});
    return std::nullopt;
  }

  Options options_;
  const Parameters& parameters_;
  std::string id_, log_path_;
  int64_t depth_;
  std::vector<Expr> texts_;
};

void emit_outcomes(NodeContext& node, const Stream& outcomes) {
  const ColumnIndex count = outcomes.schema.size() - 1;
  const Expr is_ok = column_at(outcomes.schema, count);
  const Routes routes = route(node, outcomes, {is_ok, fn::is_false(is_ok)});
  for (const auto& [port, metadata] : node.outputs()) {
    Fields fields({}, node.settings());
    for (const FieldMetadata& field : metadata->fields) {
      const Expr value =
          fields.size() < count ? column_at(outcomes.schema, fields.size()) : null_of(field.field().type);
      fields.append(field.field(), assigned(value, field, node.settings()));
    }
    node.emit(port, project(node, routes.branches[port], fields));
  }
}

void bind(const Options& options, NodeContext& node) {
  std::vector texts{constant_text_of(options.graph.text), null_of(Type::String)};
  const Stream rows = options.graph.empty() ? node.input().stream : repeated_row(node, {}, {}, 1);
  for (ColumnIndex i = 0; i < std::min(texts.size(), rows.schema.size()) && rows.schema[i].type == Type::String; ++i) {
    texts[i] = column_at(rows.schema, i);
  }
  if (options.graph.empty() && rows.schema[0].type != Type::String)
    throw invalid("its input's first field must be a string, with the graph's name");
  const Schema outcome(
      {{"graph"}, {"result"}, {"description"}, {"message"}, {"duration", Type::Integer}, {"is_ok", Type::Boolean}});
  emit_outcomes(node, node.add(std::make_unique<RunGraphs>(options, node, std::move(texts)), {rows}, outcome));
}

const Component registration = define_component("RUN_GRAPH", bind)
                                   .ports(1, 2)
                                   .doc(
                                       "Runs other graphs. Port 0 gets the name, result, description, message and "
                                       "milliseconds of each that succeeds.");

}  // namespace
}  // namespace samovar::clover
