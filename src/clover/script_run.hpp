#pragma once

#include "clover/ctl/interpreter.hpp"
#include "clover/ctl/records.hpp"
#include "clover/script_source.hpp"

// For components that call a script's functions in an order of their own.
namespace samovar::clover {

// What a function returns, besides the number of a port.
constexpr int64_t all_ports = INT32_MAX, skip_record = -1, stop_records = -2;

using Script = std::shared_ptr<const ctl::Program>;

Script compile_script(NodeContext& node, const ScriptSource& source, ctl::RecordPorts ports);
// The node's output records, by port.
std::vector<const Metadata*> output_records(const NodeContext& node);

// A function that a component calls, and the one that takes over when it fails, such as transformOnError.
struct ScriptFunction {
  // The first of the names that the script has. Throws if it has none.
  ScriptFunction(const ctl::Program& program, std::initializer_list<std::string_view> names, size_t arguments = 0);

  const ctl::Function *function = nullptr, *on_error = nullptr;
};

// A script at work on rows, with the records that it has written.
class ScriptRun {
 public:
  using Arguments = std::initializer_list<const ctl::Value*>;

  // A batch of output has up to `capacity` records. `emit` gets it when it is full, and at flush().
  ScriptRun(const ctl::Program& program, size_t capacity, std::function<void()> poll,
            std::function<void(Batch, size_t port)> emit);

  ctl::Interpreter& interpreter() { return interpreter_; }
  ctl::Value& input(size_t port = 0) { return interpreter_.globals[port]; }
  ctl::Collection& output(size_t port) { return *interpreter_.globals[program_.output_slot(port)].collection; }

  // The batch has the fields of all inputs side by side.
  void load(const Batch& batch, size_t row);
  const ctl::Value& call(const ScriptFunction& called, Arguments arguments = {});
  // The result as a code: `usual` for none or true, and skip_record for false.
  int64_t code(const ScriptFunction& called, int64_t usual, Arguments arguments = {});

  void reset_outputs();
  // Writes the output record of a port, or of all_ports. Throws for any other code.
  void write(int64_t code);
  void flush();

 private:
  struct Pending {
    std::vector<ctl::ValueWriter> columns;  // The last holds the rows' origins.
    size_t rows = 0;
  };

  void write_record(size_t port);
  void flush(size_t port);

  const ctl::Program& program_;
  ctl::Interpreter interpreter_;
  size_t capacity_;
  std::function<void(Batch, size_t)> emit_;
  std::vector<std::vector<ctl::Value>> blanks_;
  std::vector<Pending> pending_;
  ctl::Value origin_;
};

int64_t code_of(const ctl::Value& result, int64_t usual);

// Follows ErrorOptions in a run.
class ErrorActions {
 public:
  ErrorActions() = default;
  ErrorActions(const ErrorOptions& options, const NodeContext& node);

  bool has_log() const { return !log_path_.empty(); }
  void open(Ports& ports);
  // Throws unless the run is to go on. `function` is "" where a component has only one.
  void handle(std::string_view function, int64_t code, uint64_t record) const;
  void close();

 private:
  std::map<int64_t, bool> continues_{{skip_record, true}};  // INT32_MIN stands for all other codes.
  std::string log_path_;
  std::shared_ptr<ByteSink> log_;
};

// What a stage's work is given.
struct ScriptStage {
  // Calls `visit` for each row of the input, without loading it. An error then names the row's file and line.
  void for_each_row(const std::function<void(const Batch&, size_t row)>& visit);

  ScriptRun& run;
  Ports& ports;
  const ErrorActions& actions;
};

// Starts the script, runs `work`, and finishes the script. Without `outputs`, they are the script's output records.
std::vector<Stream> add_script_stage(NodeContext& node, const Script& script, const std::vector<Stream>& inputs,
                                     ErrorActions actions, std::function<void(ScriptStage&)> work,
                                     std::vector<Schema> outputs = {});

// A schema for each output record of a script.
std::vector<Schema> output_schemas(const ctl::Program& program);
// Each stream to the node's port of that number, if that has an edge.
void emit_by_port(NodeContext& node, const std::vector<Stream>& streams);

}  // namespace samovar::clover
