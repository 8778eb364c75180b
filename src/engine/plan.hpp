#pragma once

#include <deque>

#include "base/error.hpp"
#include "engine/operator.hpp"

namespace samovar {

struct PortId {
  size_t node = 0, port = 0;
};

struct SortedColumn {
  ColumnIndex column;
  Ordering ordering;
  bool operator==(const SortedColumn&) const = default;
};

// An operator's output while the plan is built. Any number of operators may read it, and each gets every row.
struct Stream {
  PortId id;
  Schema schema;
  std::vector<SortedColumn> order;  // What the plan proves of the rows' order.
  bool endless = false;
  bool has_no_rows = false;  // Certain, as nothing feeds it.
};

// How the rows that an operator fails appear on its reject stream: with four more columns, which hold the number of
// errors, their descriptions, their fields and the code.
struct RejectFormat {
  std::string code;
  bool first_error_only = false;
  bool row_for_each_error = false;
  bool without_fields = false;
  // If set, descriptions are the bare messages, and this joins them, the fields and the codes.
  std::optional<std::string> separator;
  bool with_good_rows = false;  // Also the other rows, with no errors, for a limit on the share of rejects.
};

// A step or node of the document, or one copy of it, for messages and counters.
struct StepRecord {
  struct Port {
    size_t number;
    PortId stream;
  };

  Place place;
  std::string type;
  size_t copy = 0;
  int phase = 0;
  std::vector<Port> inputs, outputs;
  std::optional<PortId> rejects;
  Counters counters;
};

struct Node {
  struct Port {
    Schema schema;
    ColumnSet wanted;
    std::atomic<uint64_t> rows = 0, bytes = 0;
  };

  std::unique_ptr<Operator> op;
  StepRecord* step = nullptr;
  std::vector<PortId> inputs;
  std::deque<Port> outputs;
  std::optional<RejectFormat> rejects;  // If set, the last output is the reject stream.
  std::atomic<std::chrono::steady_clock::time_point> last_active;
  // Over all threads, without the time that it waited for other steps.
  mutable std::atomic<std::chrono::steady_clock::rep> busy_time = 0;
};

// Operators and the streams between them, for one run. A node comes after those that it reads.
struct Plan {
  explicit Plan(RunContext& context) : run(context) {}

  StepRecord& add_step(Place place, std::string type, size_t copy = 0, int phase = 0);
  const Node::Port& port(PortId id) const { return nodes[id.node].outputs[id.port]; }

  RunContext& run;
  std::vector<Owner> kept;  // What operators refer to.
  std::deque<StepRecord> steps;
  std::deque<Node> nodes;
  // What --capture and preview can show. The streams under one name are read one after another.
  std::vector<std::pair<std::string, std::vector<Stream>>> named_streams;
  bool counts_bytes = false;
  std::vector<std::string> rewrites;  // For `explain`.
};

// Adds one step's operators to a plan. The functions of operators/ take one.
class Builder {
 public:
  Builder(Plan& plan, StepRecord& step) : plan_(plan), step_(step) {}

  RunContext& run() const { return plan_.run; }
  const ValueSettings& settings() const { return plan_.run.values; }
  StepRecord& record() const { return step_; }

  std::vector<Stream> add(std::unique_ptr<Operator> op, const std::vector<Stream>& inputs, std::vector<Schema> outputs);
  // An operator with one output.
  Stream add(std::unique_ptr<Operator> op, const std::vector<Stream>& inputs, Schema output);
  // One whose output has some or all of its input's rows, in order and with the same fields.
  Stream add_passing(std::unique_ptr<Operator> op, const Stream& input);

  // The rows that the operator behind `output` fails, which then no longer end the run. They have the fields of a
  // Transform's input or of a Stage's first output, and then those of RejectFormat.
  Stream rejects_of(const Stream& output, RejectFormat format);
  void name_stream(const std::string& name, Stream stream);

 private:
  Plan& plan_;
  StepRecord& step_;
};

}  // namespace samovar
