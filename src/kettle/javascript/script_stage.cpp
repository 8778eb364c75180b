#include "kettle/javascript/script_stage.hpp"

#include "data/column_builder.hpp"
#include "expr/functions/logic.hpp"
#include "kettle/javascript/host.hpp"
#include "kettle/javascript/wire.hpp"
#include "operators/shape.hpp"

namespace samovar::kettle {
namespace {

struct ScriptPlan {
  CompiledStep compiled;
  ScriptSurroundings surroundings;
  RunContext& run;
  std::vector<Type> types;   // Of the output.
  std::vector<Expr> read;    // What the script gets.
  std::vector<Expr> passed;  // For each output column, unless the script writes it or nothing wants it.
  bool wants_exact_decimals, has_error_hop;
  size_t copy;
};

// The output columns that do not come from the script.
Batch passed_columns(const ScriptPlan& plan, const Batch& input, Evaluation& evaluate) {
  Batch batch{input.rows, {}, input.origins};
  for (size_t i = 0; i < plan.types.size(); ++i) {
    batch.columns.push_back(plan.passed[i] ? evaluate(plan.passed[i]) : Column(plan.types[i]));
  }
  return batch;
}

std::optional<Batch> run_lowered(const ScriptPlan& plan, const Batch& input) {
  const auto& [checks, values, is_kept] = plan.compiled.lowered.value();
  RowErrors errors;
  Evaluation evaluate(input, errors);
  evaluate(checks);
  Batch batch = passed_columns(plan, input, evaluate);
  for (size_t i = 0; i < values.size(); ++i) batch.columns[plan.compiled.written[i]] = evaluate(values[i]);
  if (is_kept) batch = batch.select(rows_where(evaluate(is_kept), batch.rows));
  return errors.empty() ? std::optional(std::move(batch)) : std::nullopt;
}

// One JavaScript context that runs step.js.
class Engine {
 public:
  using Emit = std::function<void(Batch)>;

  explicit Engine(const ScriptPlan& plan)
      : plan_(plan), host_(plan.surroundings, [&plan] { return plan.run.cancelled.load(); }) {
    host_.define("emit", [this](size_t rows, js::Value sources, js::Value columns) { emit(rows, sources, columns); });
    host_.define("reject", [this](size_t row, const std::string& message, const std::string& field) {
      errors_->add(row, message, field);
    });
    host_.call("step", "prepare",
               {host_.make(plan.compiled.program), host_.make(plan.has_error_hop), host_.make(plan.copy)});
  }

  // False if the script ended the transformation.
  bool run(const Batch& input, uint64_t rows_before, RowErrors& errors, Emit emit) {
    Evaluation evaluate(input, errors);
    const js::Value columns = host_.array(plan_.read, [&](const Expr& value) {
      return column_to_script(host_, evaluate(value), input.rows,
                              value->type != Type::Decimal || plan_.wants_exact_decimals);
    });
    passed_ = passed_columns(plan_, input, evaluate);
    const js::Value failed = host_.typed_array(js::Elements::Int8, input.rows);
    for (const RowError& error : errors.all()) failed.bytes()[error.row] = 1;
    errors_ = &errors;
    emit_ = std::move(emit);
    return host_.call("step", "run", {columns, failed, host_.make(rows_before)}).boolean();
  }

  void end(Emit emit) {
    emit_ = std::move(emit);
    host_.call("step", "end", {});
  }

 private:
  void emit(size_t rows, js::Value sources, js::Value columns) const {
    const bool is_all = rows == passed_.rows && !plan_.compiled.sees_whole_rows;
    Batch batch = is_all ? passed_ : passed_.select({sources.elements<RowIndex>(), rows});
    for (size_t i = 0; const ColumnIndex column : plan_.compiled.written) {
      batch.columns[column] = column_from_script(columns.at(i++), plan_.types[column], rows);
    }
    emit_(std::move(batch));
  }

  const ScriptPlan& plan_;
  ScriptHost host_;
  Batch passed_;
  RowErrors* errors_ = nullptr;
  Emit emit_;
};

class RunScripts final : public Stage, public Shaped {
 public:
  explicit RunScripts(ScriptPlan plan) : plan_(std::move(plan)) {}

  std::string describe() const override {
    if (plan_.compiled.lowered) return "run JavaScript as expressions";
    return plan_.compiled.is_stateless ? "run JavaScript on all threads" : "run JavaScript row after row";
  }
  Effects effects() const override { return {.writes = plan_.compiled.has_effects}; }
  bool rejects_input_rows() const override { return true; }

  Shape shape() const override {
    if (!plan_.compiled.lowered || plan_.compiled.has_effects) return {};
    const auto& [checks, values, is_kept] = *plan_.compiled.lowered;
    return row_wise({checks, values, {&is_kept, 1}, plan_.read, plan_.passed});
  }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    for (size_t i = 0; i < plan_.passed.size(); ++i) {
      if (!wanted[0][i]) plan_.passed[i] = nullptr;
    }
    mark_columns(plan_.read, needed[0]);
    mark_columns(plan_.passed, needed[0]);
  }

  // The expressions run here, while the batch is still in the cache of the core that made it.
  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& /*errors*/) const override {
    std::optional<Batch> result = plan_.compiled.lowered ? run_lowered(plan_, parcel) : std::nullopt;
    if (!result) return;
    parcel.prepared = std::make_shared<Batch>(*std::move(result));
    if (!plan_.has_error_hop) parcel.columns.clear();
  }

  void run(Ports& ports) override { plan_.compiled.is_stateless ? run_on_pool(ports) : run_in_order(ports); }

 private:
  void run_on_pool(Ports& ports) {
    uint64_t rows_before = 0;
    while (std::optional<Parcel> parcel = ports.read()) {
      const size_t rows = parcel->rows;
      ports.emit_later([this, rows_before, input = *std::move(parcel)](Output& output) {
        output.subject = input;
        std::optional<Batch> batch = input.prepared ? std::optional(input.prepared_as<Batch>()) : std::nullopt;
        if (!batch) {
          std::unique_ptr<Engine> engine = idle_engine();
          engine->run(input, rows_before, output.errors, [&batch](Batch rows) {
            batch = batch ? concatenate(std::vector{*batch, rows}) : std::move(rows);
          });
          const std::lock_guard lock(mutex_);
          idle_.push_back(std::move(engine));
        }
        if (batch) output.ports[0] = std::move(*batch);
      });
      rows_before += rows;
    }
  }

  std::unique_ptr<Engine> idle_engine() {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) {
      lock.unlock();
      return std::make_unique<Engine>(plan_);
    }
    std::unique_ptr<Engine> engine = std::move(idle_.back());
    idle_.pop_back();
    return engine;
  }

  // Without a row, not even the start and end scripts run.
  void run_in_order(Ports& ports) const {
    std::optional<Parcel> parcel = ports.read();
    if (!parcel) return;
    const auto emit = [&ports](Batch batch) { ports.emit(std::move(batch)); };
    Engine engine(plan_);
    for (uint64_t rows_before = 0; parcel; rows_before += parcel->rows, parcel = ports.read()) {
      RowErrors errors;
      const bool goes_on = engine.run(*parcel, rows_before, errors, emit);
      const bool has_failed = !errors.empty() && !plan_.has_error_hop;
      if (plan_.has_error_hop || has_failed) {
        ports.emit_later([input = Batch(*parcel), errors = std::move(errors)](Output& output) {
          output.subject = input;
          output.errors = errors;
        });
      }
      if (has_failed) return;
      if (!goes_on) return ports.stop_sources();
    }
    engine.end(emit);
  }

  ScriptPlan plan_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Engine>> idle_;
};

}  // namespace

Stream run_scripts(StepContext& step, const StepScripts& scripts) {
  const Fields input = step.fields();
  ScriptPlan plan{
      .compiled = compile_step(scripts, input, java::settings_of(step.variables(), step.settings())),
      .surroundings = {step.transformation(), step.variables(), step.run().files, step.run().log, step.name()},
      .run = step.run(),
      .passed = input.stored(),
      .has_error_hop = step.has_error_hop(),
      .copy = step.copy().number};
  plan.wants_exact_decimals = scripts.is_compatible || plan.compiled.sees_whole_rows;
  Schema output = scripts.output;
  plan.passed.resize(output.size());
  for (const ColumnIndex column : plan.compiled.read) {
    const Expr value = input[column].value;
    plan.read.push_back(value);
    // In compatibility mode each field that the script names goes through a Value, in which "" is null.
    if (scripts.is_compatible && value->type == Type::String && step.settings().empty_is_null) {
      plan.passed[column] = fn::null_if(fn::is_null(value, true), value);
      output[column].unconverted.reset();
    }
  }
  for (const ColumnIndex column : plan.compiled.written) {
    plan.passed[column] = nullptr;
    output[column].unconverted.reset();
  }
  plan.types = output.storage_types();
  return step.add(std::make_unique<RunScripts>(std::move(plan)), {step.input()}, std::move(output));
}

}  // namespace samovar::kettle
