#include "runner/distributed/fragment.hpp"

#include <algorithm>

#include "base/spill_file.hpp"
#include "data/key_table.hpp"
#include "engine/plan_passes.hpp"
#include "expr/functions/logic.hpp"
#include "operators/project.hpp"
#include "operators/route.hpp"
#include "operators/sort.hpp"

namespace samovar::distributed {
namespace {

using Kind = Exchange::Kind;

struct Receive final : Stage {
  explicit Receive(Receiving receiving) : receiving(std::move(receiving)) {}

  std::string describe() const override { return "receive rows"; }
  Effects effects() const override { return writer ? writer->effects() : Effects(); }

  void run(Ports& ports) override {
    if (writer) {
      dynamic_cast<PieceWriter&>(*writer).join(ports, [&] {
        ports.throw_if_cancelled();
        std::optional<BlockReader::Block> piece = pieces->next();
        return piece ? std::optional(std::move(piece->bytes)) : std::nullopt;
      });
    }
    if (!receiving.ports.empty()) emit_received(ports, receiving);
  }

  Receiving receiving;
  // If the rows come from a writer, whose file is yet to be joined.
  std::unique_ptr<Operator> writer;
  std::optional<BlockReader> pieces;
};

// Holds the place of an operator that was pruned already, while those around it are.
struct StandIn final : Stage {
  std::string describe() const override { return "stand in"; }
  void prune(std::span<const ColumnSet> /*wanted*/, std::span<ColumnSet> needed) override {
    std::ranges::copy(needs, needed.begin());
  }
  void run(Ports& /*ports*/) override {}

  std::vector<ColumnSet> needs;
};

template <class Visit>
void for_each_count(Plan& plan, Visit visit) {
  for (StepRecord& step : plan.steps) {
    for (auto* count : {&step.counters.input, &step.counters.output, &step.counters.updated}) visit(*count);
  }
  for (Node& node : plan.nodes) {
    visit(node.busy_time);
    for (Node::Port& port : node.outputs) {
      visit(port.rows);
      visit(port.bytes);
    }
  }
}

void require_same_plan(const Plan& plan, const Division& division) {
  bool is_same = plan.nodes.size() == division.digests.size();
  for (size_t i = 0; is_same && i < plan.nodes.size(); ++i)
    is_same = division.cut.stage_of[i] == last_stage || digest_of(plan.nodes[i]) == division.digests[i];
  if (!is_same) throw environment("a worker reads the document differently: its files or its environment differ");
}

// Gives the files of earlier stages their numbers, and returns the number of the next file.
size_t add_origins(Origins& origins, const Division& division) {
  size_t last = origins.add_file("");
  for (const std::string& name : division.origins) last = origins.add_file(name);
  return last + 1;
}

std::vector<std::string> origins_from(Origins& origins, size_t first) {
  std::vector<std::string> names;
  for (size_t file = first, end = origins.add_file(""); file < end; ++file) {
    const std::string text = origins.describe(make_origin(file, 0));
    names.push_back(text.substr(1, text.rfind('"') - 1));
  }
  return names;
}

template <class Value, class Choose>
auto each_key(Choose choose) {
  return [choose](const Column& keys, size_t rows) {
    const ColumnView<Value> view = keys.view<Value>();
    Selection targets(rows);
    for (size_t row = 0; row < rows; ++row) targets[row] = choose(view[row]);
    return targets;
  };
}

// The plan of one task, to which the whole plan's operators move.
class Fragment {
 public:
  Fragment(Plan& whole, const Assignment& assignment, size_t task, const ShuffleFiles& shuffle, Outcome& outcome)
      : whole_(whole),
        assignment_(assignment),
        division_(assignment.division),
        cut_(division_.cut),
        task_(task),
        input_(shuffle.input),
        outcome_(outcome),
        own_name_(fmt::format("{}/{}", assignment.work_folder, unique_suffix())),
        shuffled_(shuffle.output, task),
        shared_(own_name_, task),
        plan_(whole.run) {
    plan_.counts_bytes = whole.counts_bytes;
    outcome.samples.reserve(cut_.exchanges.size());
    for (size_t index = 0; index < whole.nodes.size(); ++index) add_node(index);
    for (size_t number = 0; number < cut_.exchanges.size(); ++number) {
      if (cut_.exchanges[number].from_stage == assignment.stage) add_exchange(number);
    }
    prune_columns(plan_);
    for (const auto& [index, own] : moved_) plan_.nodes[own].op = std::move(whole.nodes[index].op);
    plan_.add_step({}, "task", 0, plan_.nodes.front().step->phase);
  }

  void run(const std::stop_token& stop) {
    const size_t first_origin = add_origins(whole_.run.origins, division_);
    if (const std::optional<Error> error = Execution(plan_).run(stop)) outcome_.report.errors.push_back(*error);
    shuffled_.close();
    outcome_.file = shared_.close();
    outcome_.origins = origins_from(whole_.run.origins, first_origin);
    for (const auto& [id, stream] : streams_) {
      Node::Port& port = whole_.nodes[id.first].outputs[id.second];
      port.rows = plan_.port(stream.id).rows.load();
      port.bytes = plan_.port(stream.id).bytes.load();
    }
    for (const auto& [index, own] : timed_) whole_.nodes[index].busy_time += plan_.nodes[own].busy_time;
    for_each_count(whole_, [&](const auto& count) { outcome_.counts.push_back(count); });
  }

 private:
  bool samples() const { return assignment_.kind == Assignment::Kind::Sample; }
  bool has_places(const Exchange& exchange) const {
    return exchange.kind == Kind::Back || (exchange.kind == Kind::ByHash && exchange.input == 0);
  }

  Stream receive(Builder& builder, size_t number) {
    const Exchange& exchange = cut_.exchanges[number];
    const StageState& from = division_.stages[exchange.from_stage];
    const Node::Port& port = whole_.port(exchange.from);
    Schema schema = port.schema;
    if (has_places(exchange)) schema.append({"place", Type::Integer});
    Receiving receiving{exchange.is_shuffled() ? std::vector{input_} : from.files,
                        {{number, {0, RowLayout(schema.storage_types(), port.wanted)}}},
                        1,
                        from.origin_shifts};
    return builder.add(std::make_unique<Receive>(std::move(receiving)), {}, std::move(schema));
  }

  // The others, and then perhaps that one.
  static Stream move_column(Builder& builder, const Stream& rows, ColumnIndex column, bool keeps_it) {
    std::vector<ColumnIndex> columns = first_columns(rows.schema.size());
    std::erase(columns, column);
    if (keeps_it) columns.push_back(column);
    Fields fields(rows.schema, builder.settings());
    fields.select(columns);
    return project(builder, rows, fields);
  }

  // Of an earlier stage, by all its tasks.
  uint64_t rows_counted_on(PortId port) const {
    uint64_t rows = 0;
    for_each_count(whole_, [&, next = division_.counts.begin()](const auto& count) mutable {
      if (static_cast<const void*>(&count) == &whole_.port(port).rows) rows = *next;
      ++next;
    });
    return rows;
  }

  void add_node(size_t index) {
    Node& node = whole_.nodes[index];
    Builder builder(plan_, *node.step);
    const std::optional<size_t> back = cut_.exchange_of(Kind::Back, index);
    if (back && cut_.exchanges[*back].to_stage == assignment_.stage) {
      const Stream rows = receive(builder, *back);
      const ColumnIndex place = rows.schema.size() - 1;
      const Stream sorted = sort(builder, rows, {{column_at(rows.schema, place)}});
      streams_[{index, 0}] = move_column(builder, sorted, place, false);
    }
    if (cut_.stage_of[index] != assignment_.stage) return;
    std::vector<Stream> inputs;
    for (const PortId from : node.inputs) {
      const std::optional<size_t> exchange = cut_.exchange_into(index, inputs.size());
      inputs.push_back(exchange ? receive(builder, *exchange) : streams_.at({from.node, from.port}));
    }
    if (!back) return move_node(builder, index, inputs);
    const auto [rows, place] = shape_of(node).with_places(builder, inputs);
    timed_.emplace_back(index, rows.id.node);
    // A group may give a row for no rows, which has no place. It counts once, and only if no task had any.
    const bool keeps_all = task_ == 0 && rows_counted_on(node.inputs.front()) == 0;
    const Expr has_place = fn::is_false(fn::is_null(column_at(rows.schema, place), false));
    placed_ = move_column(builder, keeps_all ? rows : filter(builder, rows, has_place), place, true);
  }

  void move_node(Builder& builder, size_t index, const std::vector<Stream>& inputs) {
    Node& node = whole_.nodes[index];
    if (auto* source = dynamic_cast<FileSource*>(node.op.get()))
      restrict_source(*source, division_.stages[assignment_.stage].shares.at(task_));
    auto stand_in = std::make_unique<StandIn>();
    for (const PortId from : node.inputs) stand_in->needs.push_back(whole_.port(from).wanted);
    std::vector<Schema> schemas;
    for (const Node::Port& port : node.outputs) schemas.push_back(port.schema);
    for (const Stream& stream : builder.add(std::move(stand_in), inputs, schemas))
      streams_[{index, stream.id.port}] = stream;
    plan_.nodes.back().rejects = node.rejects;
    moved_.emplace_back(index, plan_.nodes.size() - 1);
    timed_.push_back(moved_.back());
  }

  void add_pieces(size_t number) {
    const size_t index = cut_.exchanges[number].node;
    auto& writer = dynamic_cast<PieceWriter&>(*whole_.nodes[index].op);
    if (writes_own_parts(whole_.nodes[index], division_.writes_parts)) {
      writer.redirect(outcome_.parts.emplace_back(index, fmt::format("{}-{}", own_name_, index)).second);
      return;
    }
    writer.divert([this, number](std::string_view head, std::string_view body) {
      if (!samples()) shared_.write(number, 0, head, body);
    });
  }

  void deal(const Exchange& exchange, Sending& sending) const {
    const Shape shape = shape_of(whole_.nodes[exchange.node]);
    Key key = shape.keys[exchange.input];
    for (const KeyPart& part : key) sending.checks.push_back(part.value);
    sending.checks.insert(sending.checks.end(), shape.computed.begin(), shape.computed.end());
    std::erase_if(sending.checks, [](const Expr& value) { return !value || !value->may_fail; });
    const StageState& to = division_.stages[exchange.to_stage];
    if (exchange.kind == Kind::ByRange) {
      key.resize(cut_.range_parts[exchange.to_stage]);
      sending.targets_of = each_key<Text>([&bounds = to.bounds](const Text& value) {
        return std::upper_bound(bounds.begin(), bounds.end(), value.view()) - bounds.begin();
      });
    } else {
      // Scrambled, as the task's own table and its spilling divide the keys by the same hash.
      sending.targets_of = each_key<Text>([tasks = to.tasks](const Text& value) {
        return ((KeyTable::hash(value) * 0x9E37'79B9'7F4A'7C15) >> 32) * tasks >> 32;
      });
    }
    sending.key = encode_key(key, whole_.run.values);
  }

  void add_exchange(size_t number) {
    const Exchange& exchange = cut_.exchanges[number];
    if (exchange.kind == Kind::Pieces) return add_pieces(number);
    const bool reads_later = exchange.to_stage == last_stage;
    Builder builder(plan_, *whole_.nodes[reads_later ? exchange.from.node : exchange.node].step);
    const Stream rows = exchange.kind == Kind::Back ? *placed_ : streams_.at({exchange.from.node, exchange.from.port});
    Sending sending{number, whole_.port(exchange.from).wanted};
    if (exchange.kind == Kind::ByRange || exchange.kind == Kind::ByHash) deal(exchange, sending);
    if (exchange.kind == Kind::Back) {
      sending.wanted.push_back(true);
      sending.key = column_at(rows.schema, rows.schema.size() - 1);
      sending.targets_of = each_key<int64_t>([](int64_t place) { return place >> place_bits; });
    } else if (has_places(exchange)) {
      sending.first_place = static_cast<int64_t>(task_ << place_bits);
    }
    for (size_t input = 0; exchange.kind == Kind::InTurn && input <= exchange.input; ++input) {
      const size_t stage = cut_.exchanges[*cut_.exchange_into(exchange.node, input)].from_stage;
      sending.target += input < exchange.input ? division_.stages[stage].tasks : task_;
    }
    if (!samples()) return send(builder, rows, std::move(sending), exchange.is_shuffled() ? shuffled_ : shared_);
    if (exchange.kind != Kind::ByRange) return;
    // The start of each part of a file tells enough. Shuffled rows come in an order that would mislead.
    constexpr uint64_t enough_rows = 20'000;
    const bool reads_files = !division_.stages[assignment_.stage].shares.empty();
    take_sample(builder, rows, sending.key, reads_files ? enough_rows : UINT64_MAX,
                outcome_.samples.emplace_back(Sample{number}));
  }

  Plan& whole_;
  const Assignment& assignment_;
  const Division& division_;
  const Cut& cut_;
  const size_t task_;
  const std::string input_;
  Outcome& outcome_;
  const std::string own_name_;  // No other attempt at this task has it.
  BlockWriter shuffled_, shared_;
  Plan plan_;
  std::map<std::pair<size_t, size_t>, Stream> streams_;  // By the whole plan's node and port.
  std::optional<Stream> placed_;
  std::vector<std::pair<size_t, size_t>> moved_, timed_;  // A node of the whole plan, and its node here.
};

}  // namespace

void run_fragment(Plan& plan, const Assignment& assignment, size_t task, const ShuffleFiles& shuffle,
                  const std::stop_token& stop, Outcome& outcome) {
  require_same_plan(plan, assignment.division);
  Fragment(plan, assignment, task, shuffle, outcome).run(stop);
}

void keep_last_stage(Plan& plan, const Division& division) {
  if (division.stages.empty()) return;
  require_same_plan(plan, division);
  add_origins(plan.run.origins, division);
  for_each_count(plan, [next = division.counts.begin()](auto& count) mutable { count = *next++; });
  const Cut& cut = division.cut;
  for (size_t index = 0; index < plan.nodes.size(); ++index) {
    if (cut.stage_of[index] == last_stage) continue;
    Node& node = plan.nodes[index];
    auto receive = std::make_unique<Receive>(Receiving{.port_count = node.outputs.size()});
    for (size_t number = 0; number < cut.exchanges.size(); ++number) {
      const Exchange& exchange = cut.exchanges[number];
      if (exchange.from.node != index || exchange.to_stage != last_stage) continue;
      const StageState& from = division.stages[exchange.from_stage];
      receive->receiving.files = from.files;
      receive->receiving.origin_shifts = from.origin_shifts;
      if (exchange.kind == Kind::ToLast) {
        // The engine counts these rows again.
        Node::Port& port = node.outputs[exchange.from.port];
        port.rows = port.bytes = 0;
        receive->receiving.ports.insert(
            {number, {exchange.from.port, RowLayout(port.schema.storage_types(), port.wanted)}});
      } else if (!writes_own_parts(node, division.writes_parts)) {
        receive->pieces.emplace(from.files, std::set{number});
        receive->writer = std::move(node.op);
      }
    }
    plan.kept.emplace_back(std::move(node.op));
    node.inputs.clear();
    node.last_active = std::chrono::steady_clock::now();
    if (receive->writer || !receive->receiving.ports.empty()) node.op = std::move(receive);
  }
}

}  // namespace samovar::distributed
