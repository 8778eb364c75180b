#include "clover/row_script.hpp"

#include <numeric>

#include "base/strings.hpp"
#include "clover/ctl/vectoriser.hpp"
#include "operators/route.hpp"
#include "operators/shape.hpp"

namespace samovar::clover {
namespace {

using Role = RowScript::Role;

// Of a filter or a partition.
size_t port_for(const RowScript& script, const ctl::Value& result) {
  if (script.role == Role::Filter) {
    if (result.kind != ctl::Kind::Boolean)
      throw invalid("the condition gives a {}, not true or false", ctl::kind_name(result.kind));
    return result.whole != 0 ? 0 : 1;
  }
  const int64_t port = code_of(result, skip_record);
  if (port < 0 || port >= static_cast<int64_t>(script.partitions))
    throw invalid("the script returned {}, which is no output port with an edge", port);
  return port;
}

// Rows that are passed on are added to `selections`.
void interpret_row(const RowScript& script, const ErrorActions& actions, ScriptRun& run, const Batch& batch, size_t row,
                   uint64_t number, std::vector<Selection>& selections) {
  run.load(batch, row);
  if (script.role != Role::Transform) return selections[port_for(script, run.call(script.function))].push_back(row);
  if (script.resets_outputs) run.reset_outputs();
  const int64_t code = run.code(script.function, all_ports);
  for (const auto& [column, field] : script.copied) {
    ctl::load_value(batch.columns[column], row, ctl::item_kind(script.script->ports.outputs[0]->fields[field]),
                    run.output(0).items[field]);
  }
  if (code >= 0) run.write(code);
  if (code < skip_record) actions.handle("", code, number);
}

bool has_null(const Column& column, size_t rows) {
  for (size_t row = 0; column.may_have_nulls() && row < rows; ++row) {
    if (column.is_null(row)) return true;
  }
  return false;
}

class RunOnColumns final : public Transform, public Shaped {
 public:
  RunOnColumns(RowScript script, ctl::ColumnPlan plan) : script_(std::move(script)), plan_(std::move(plan)) {}

  std::string describe() const override {
    std::vector<std::string> lines{"return " + samovar::describe(plan_.result)};
    for (size_t port = 0; port < plan_.outputs.size(); ++port) {
      for (size_t i = 0; i < plan_.outputs[port].size(); ++i) {
        lines.push_back(fmt::format("{}.{} = {}", port, script_.script->ports.outputs[port]->fields[i].name,
                                    samovar::describe(plan_.outputs[port][i])));
      }
    }
    return "run a script on columns: " + join(lines, "\n");
  }

  Shape shape() const override {
    Shape all = row_wise({plan_.steps, {&plan_.result, 1}});
    for (const auto& fields : plan_.outputs) all.computed.insert(all.computed.end(), fields.begin(), fields.end());
    return all;
  }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    wanted_.assign(wanted.begin(), wanted.end());
    if (script_.role != Role::Transform) needed[0] = union_of(wanted);
    ColumnIndex column = 0;
    for (const std::vector<bool>& fields : script_.script->fields_read) {
      for (const bool is_read : fields) {
        if (is_read) needed[0][column] = true;
        ++column;
      }
    }
  }

  void process(const Batch& input, Output& output) const override {
    if (!compute(input, output)) interpret(input, output);
  }

 private:
  // False if a row failed.
  bool compute(const Batch& input, Output& output) const {
    RowErrors errors;
    Evaluation evaluate(input, errors);
    evaluate(plan_.steps);
    std::vector<Selection> selections(output.ports.size());
    if (!errors.empty() || !select(evaluate(plan_.result), input.rows, selections)) return false;
    for (size_t port = 0; port < selections.size(); ++port) {
      if (selections[port].empty()) continue;
      Batch records = input;
      if (script_.role == Role::Transform) {
        records.columns.clear();
        for (const Expr& field : plan_.outputs[port])
          records.columns.push_back(wanted_[port][records.columns.size()] ? evaluate(field) : Column(field->type));
      }
      output.ports[port] = selections[port].size() == input.rows
                               ? std::move(records)
                               : select_wanted(records, selections[port], wanted_[port]);
    }
    return errors.empty();
  }

  bool select(const Column& results, size_t rows, std::vector<Selection>& selections) const {
    if (script_.role == Role::Filter) {
      if (results.type() != Type::Boolean || has_null(results, rows)) return false;
      selections = {rows_where(results, rows), rows_where(results, rows, false)};
      return true;
    }
    if (results.type() != Type::Integer && results.type() != Type::Boolean &&
        !(results.is_constant() && results.is_null(0)))
      return false;
    const bool is_transform = script_.role == Role::Transform;
    const auto has_edge = [&](size_t port) { return !is_transform || script_.script->ports.outputs[port] != nullptr; };
    ctl::Value result;
    for (size_t row = 0; row < (results.is_constant() ? 1 : rows); ++row) {
      ctl::load_value(results, row, ctl::Kind::Long, result);
      const int64_t code = code_of(result, is_transform ? all_ports : stop_records);
      if (is_transform && code == all_ports) {
        for (size_t port = 0; port < selections.size(); ++port) {
          if (has_edge(port)) selections[port].push_back(row);
        }
      } else if (code >= 0 && code < std::ssize(selections) && has_edge(code)) {
        selections[code].push_back(row);
      } else if (!is_transform || code != skip_record) {
        return false;
      }
    }
    for (Selection& selection : selections) {
      if (!results.is_constant() || selection.empty()) continue;
      selection.resize(rows);
      std::iota(selection.begin(), selection.end(), 0);
    }
    return true;
  }

  void interpret(const Batch& input, Output& output) const {
    std::ranges::fill(output.ports, Batch());
    ScriptRun run(
        *script_.script, input.rows, [] {}, [&](Batch batch, size_t port) { output.ports[port] = std::move(batch); });
    run.interpreter().start();
    std::vector<Selection> selections(output.ports.size());
    for (size_t row = 0; row < input.rows; ++row) {
      try {
        interpret_row(script_, script_.actions, run, input, row, 0, selections);
      } catch (Error& error) {
        output.errors.add(row, std::move(error.message));
        break;
      }
    }
    run.flush();
    for (size_t port = 0; port < selections.size(); ++port) {
      if (!selections[port].empty()) output.ports[port] = input.select(selections[port]);
    }
  }

  RowScript script_;
  ctl::ColumnPlan plan_;
  std::vector<ColumnSet> wanted_;
};

// The function that takes over after an error must not leave anything for later rows either.
std::optional<ctl::ColumnPlan> plan_on_columns(const RowScript& script, const Schema& rows) {
  const auto plan = [&](const ctl::Function& function) {
    return ctl::vectorise(*script.script, function, rows, script.resets_outputs);
  };
  if (script.actions.has_log() || !script.copied.empty() ||
      (script.function.on_error != nullptr && (!script.resets_outputs || !plan(*script.function.on_error))))
    return std::nullopt;
  return plan(*script.function.function);
}

}  // namespace

std::vector<Stream> run_for_each_row(NodeContext& node, const Stream& rows, RowScript script) {
  const bool passes_rows = script.role != Role::Transform;
  const std::vector<Schema> outputs =
      passes_rows ? std::vector(script.role == Role::Filter ? 2 : script.partitions, rows.schema)
                  : output_schemas(*script.script);
  const auto work = [script, count = outputs.size()](ScriptStage& stage) {
    std::vector<Selection> selections(count);
    uint64_t number = 0;
    stage.for_each_row([&](const Batch& batch, size_t row) {
      interpret_row(script, stage.actions, stage.run, batch, row, number++, selections);
      for (size_t port = 0; row + 1 == batch.rows && port < count; ++port) {
        if (!selections[port].empty()) stage.ports.emit(batch.select(std::exchange(selections[port], {})), port);
      }
    });
  };
  std::optional<ctl::ColumnPlan> plan = plan_on_columns(script, rows.schema);
  std::vector<Stream> streams =
      plan ? node.add(std::make_unique<RunOnColumns>(std::move(script), *std::move(plan)), {rows}, outputs)
           : add_script_stage(node, script.script, {rows}, script.actions, work, outputs);
  for (Stream& stream : streams) {
    if (passes_rows) stream.order = rows.order;
  }
  return streams;
}

}  // namespace samovar::clover
