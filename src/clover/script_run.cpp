#include "clover/script_run.hpp"

#include "base/strings.hpp"
#include "clover/keys.hpp"
#include "engine/rejects.hpp"

namespace samovar::clover {
namespace {

using ctl::Kind;
using ctl::Value;

class RunScript final : public Stage {
 public:
  RunScript(Script script, ErrorActions actions, std::function<void(ScriptStage&)> work)
      : script_(std::move(script)), actions_(std::move(actions)), work_(std::move(work)) {}

  std::string describe() const override { return "run a script row by row"; }

  void run(Ports& ports) override {
    ScriptRun run(
        *script_, ports.run().batch_rows, [&] { ports.throw_if_cancelled(); },
        [&](Batch batch, size_t port) { ports.emit(std::move(batch), port); });
    run.interpreter().shared.sleep = [&](int64_t time) {
      run.flush();
      ports.sleep(std::chrono::milliseconds(time));
    };
    actions_.open(ports);
    run.interpreter().start();
    ScriptStage stage{run, ports, actions_};
    work_(stage);
    run.flush();
    run.interpreter().finish();
    actions_.close();
  }

 private:
  Script script_;
  ErrorActions actions_;
  std::function<void(ScriptStage&)> work_;
};

}  // namespace

Script compile_script(NodeContext& node, const ScriptSource& source, ctl::RecordPorts ports) {
  if (source.form == ScriptSource::Form::FieldMapping)
    throw unsupported("the form ${{out.0.field}} = ... is only supported for transforms");
  if (source.is_java()) throw unsupported("Java is not supported here");
  const bool is_tl = source.form == ScriptSource::Form::Tl;
  auto program =
      std::make_shared<ctl::Program>(is_tl ? ctl::Language::Tl : ctl::Language::Ctl2,
                                     is_tl ? node.version() : Version::V4, node.settings(), std::move(ports));
  ctl::Environment& environment = program->environment;
  environment.log = &node.run().log;
  environment.graph = &node.graph();
  environment.parameters = &node.graph().parameters;
  environment.element = std::ranges::find(node.graph().nodes, node.id(), &GraphNode::id)->element;
  environment.node_id = node.id();
  if (source.is_expression) {
    ctl::compile_expression(*program, source.text, &node);
  } else {
    ctl::compile_script(*program, source.file, source.text, &node);
  }
  return program;
}

std::vector<const Metadata*> output_records(const NodeContext& node) {
  constexpr size_t most_ports = 10'000;
  if (node.outputs().empty()) throw invalid("no edge leaves it");
  if (node.outputs().rbegin()->first >= most_ports) throw invalid("a port's number passes the limit of {}", most_ports);
  std::vector<const Metadata*> records(node.outputs().rbegin()->first + 1);
  for (const auto& [port, metadata] : node.outputs()) records[port] = metadata;
  return records;
}

ScriptFunction::ScriptFunction(const ctl::Program& program, std::initializer_list<std::string_view> names,
                               size_t arguments) {
  for (const std::string_view name : names) {
    function = program.find(name, arguments);
    on_error = program.find(fmt::format("{}OnError", name), arguments + 2);
    if (function != nullptr) return;
  }
  throw invalid("the script has no function {} with {} parameters", *names.begin(), arguments);
}

ScriptRun::ScriptRun(const ctl::Program& program, size_t capacity, std::function<void()> poll,
                     std::function<void(Batch, size_t)> emit)
    : program_(program),
      interpreter_(program, std::move(poll)),
      capacity_(capacity),
      emit_(std::move(emit)),
      pending_(program.ports.outputs.size()) {
  for (size_t port = 0; port < pending_.size(); ++port)
    blanks_.push_back(program.ports.outputs[port] == nullptr ? std::vector<Value>() : output(port).items);
}

void ScriptRun::load(const Batch& batch, size_t row) {
  const Column* column = batch.columns.data();
  for (size_t port = 0; port < program_.fields_read.size(); ++port) {
    const std::vector<bool>& is_read = program_.fields_read[port];
    for (size_t i = 0; i < is_read.size(); ++i, ++column) {
      if (is_read[i])
        ctl::load_value(*column, row, ctl::item_kind(program_.ports.inputs[port]->fields[i]),
                        input(port).collection->items[i]);
    }
  }
  ctl::load_value(batch.origins, row, Kind::Long, origin_);
}

const Value& ScriptRun::call(const ScriptFunction& called, Arguments arguments) {
  try {
    return interpreter_.call(*called.function, {arguments.begin(), arguments.end()});
  } catch (const Error& error) {
    if (called.on_error == nullptr || error.kind != ErrorKind::Invalid) throw;
    const Value message = ctl::text_value(error.message);
    std::vector<const Value*> all{&message, &message};
    all.insert(all.end(), arguments);
    return interpreter_.call(*called.on_error, all);
  }
}

int64_t code_of(const Value& result, int64_t usual) {
  if (ctl::is_numeric(result.kind)) return ctl::to_whole(result);
  if (result.is_null() || result.kind == Kind::Boolean)
    return result.is_null() || result.whole != 0 ? usual : skip_record;
  throw invalid("the script returned a {}, not a number", ctl::kind_name(result.kind));
}

int64_t ScriptRun::code(const ScriptFunction& called, int64_t usual, Arguments arguments) {
  return code_of(call(called, arguments), usual);
}

void ScriptRun::reset_outputs() {
  for (size_t port = 0; port < blanks_.size(); ++port) {
    for (size_t i = 0; i < blanks_[port].size(); ++i) output(port).items[i].share(blanks_[port][i]);
  }
}

void ScriptRun::write(int64_t code) {
  const std::vector<const Metadata*>& records = program_.ports.outputs;
  if (code != all_ports) {
    if (code < 0 || code >= std::ssize(records) || records[code] == nullptr)
      throw invalid("the script returned {}, which is no output port with an edge", code);
    return write_record(code);
  }
  for (size_t port = 0; port < records.size(); ++port) {
    if (records[port] != nullptr) write_record(port);
  }
}

void ScriptRun::write_record(size_t port) {
  auto& [columns, rows] = pending_[port];
  if (rows == 0) {
    for (const FieldMetadata& field : program_.ports.outputs[port]->fields)
      columns.emplace_back(ctl::kind_of(field), ctl::item_kind(field), capacity_);
    columns.emplace_back(Kind::Long, Kind::Long, capacity_);
  }
  const std::vector<Value>& fields = output(port).items;
  for (size_t i = 0; i < fields.size(); ++i) columns[i].set(rows, fields[i]);
  columns.back().set(rows, origin_);
  if (++rows == capacity_) flush(port);
}

void ScriptRun::flush(size_t port) {
  Pending pending = std::exchange(pending_[port], {});
  if (pending.rows == 0) return;
  Batch batch{.rows = pending.rows, .origins = pending.columns.back().finish()};
  pending.columns.pop_back();
  for (ctl::ValueWriter& column : pending.columns) batch.columns.push_back(column.finish());
  emit_(std::move(batch), port);
}

void ScriptRun::flush() {
  for (size_t port = 0; port < pending_.size(); ++port) flush(port);
}

ErrorActions::ErrorActions(const ErrorOptions& options, const NodeContext& node)
    : log_path_(options.error_log.empty() ? "" : node.path(options.error_log)) {
  if (!options.error_actions.empty()) continues_.clear();
  for (const std::string& part : key_parts(options.error_actions)) {
    const std::vector<std::string> sides = split(replace_all(part, ":=", "="), "=");
    const std::optional<int64_t> code =
        sides.size() == 1 || trimmed(sides[0]) == "MIN_INT" ? INT32_MIN : parse_integer(trimmed(sides[0]));
    const std::string action = fold_case(trimmed(sides.back()));
    if (!code || (action != "stop" && action != "continue"))
      throw invalid("{} is not CODE=STOP or CODE=CONTINUE", shown(part)).at({.option = "errorActions"});
    continues_[*code] = action == "continue";
  }
}

void ErrorActions::open(Ports& ports) {
  if (has_log()) log_ = ports.create_file(log_path_, {.holds_rejects = true});
}

void ErrorActions::handle(std::string_view function, int64_t code, uint64_t record) const {
  const auto action = continues_.find(continues_.contains(code) ? code : INT32_MIN);
  if (action == continues_.end() || !action->second) throw invalid("the script returned the error code {}", code);
  if (log_) log_->write(fmt::format("{}{}{};{};;\n", function, function.empty() ? "" : ";", record, code));
}

void ErrorActions::close() {
  if (log_) log_->close();
}

void ScriptStage::for_each_row(const std::function<void(const Batch&, size_t)>& visit) {
  while (const std::optional<Parcel> batch = ports.read()) {
    for (size_t row = 0; row < batch->rows; ++row) {
      try {
        visit(*batch, row);
      } catch (Error& error) {
        RowErrors errors;
        errors.add(row, error.message);
        error.message = first_row_error(*batch, errors, ports.run().origins).message;
        throw;
      }
    }
    run.flush();
  }
}

std::vector<Schema> output_schemas(const ctl::Program& program) {
  std::vector<Schema> schemas;
  for (const Metadata* record : program.ports.outputs)
    schemas.push_back(record == nullptr ? Schema() : record->schema());
  return schemas;
}

std::vector<Stream> add_script_stage(NodeContext& node, const Script& script, const std::vector<Stream>& inputs,
                                     ErrorActions actions, std::function<void(ScriptStage&)> work,
                                     std::vector<Schema> outputs) {
  return node.add(std::make_unique<RunScript>(script, std::move(actions), std::move(work)), inputs,
                  outputs.empty() ? output_schemas(*script) : std::move(outputs));
}

void emit_by_port(NodeContext& node, const std::vector<Stream>& streams) {
  for (size_t port = 0; port < streams.size(); ++port) {
    if (node.outputs().contains(port)) node.emit(port, streams[port]);
  }
}

}  // namespace samovar::clover
