#include "runner/preview.hpp"

#include <algorithm>
#include <set>

#include "data/value_text.hpp"
#include "engine/execution.hpp"
#include "engine/plan_passes.hpp"
#include "engine/receipts.hpp"
#include "expr/fields.hpp"
#include "operators/hops.hpp"
#include "runner/exchange.hpp"

namespace samovar {
namespace {

class FirstRows final : public Stage {
 public:
  FirstRows(const Fields& fields, size_t most_rows, Preview& preview) : most_rows_(most_rows), preview_(preview) {
    for (ColumnIndex i = 0; i < fields.size(); ++i) {
      const Operand operand = fields[i];
      values_.push_back(operand.field.type >= Type::Binary ? operand.value : fields.as(Type::String, operand));
    }
  }

  std::string describe() const override { return "preview"; }

  void run(Ports& ports) override {
    while (const auto parcel = ports.read()) {
      const size_t rows = std::min(parcel->rows, most_rows_ - preview_.rows.size());
      if (rows > 0) add(parcel->slice(0, rows));
      preview_.has_more = rows < parcel->rows;
      if (preview_.has_more) return ports.stop_sources();
    }
  }

 private:
  void add(const Batch& batch) {
    // Lazy text that does not convert is shown as it is.
    RowErrors ignored;
    const std::vector<Column> columns = Evaluation(batch, ignored)(values_);
    for (size_t row = 0; row < batch.rows; ++row) {
      const bool has_failed = std::ranges::count(ignored.all(), row, &RowError::row) > 0;
      auto& cells = preview_.rows.emplace_back();
      for (ColumnIndex i = 0; i < columns.size(); ++i) {
        const Column& column = has_failed && columns[i].is_null(row) ? batch.columns[i] : columns[i];
        cells.push_back(column.is_null(row) ? std::nullopt : std::optional(plain_text(column, row)));
      }
    }
  }

  std::vector<Expr> values_;
  size_t most_rows_;
  Preview& preview_;
};

// Those that one step sends and the other reads. None if that one is not in the plan.
std::vector<Stream> streams_between(const Plan& plan, const PreviewChoice& choice) {
  std::set<std::pair<size_t, size_t>> read;
  for (const StepRecord& step : plan.steps) {
    if (step.place.step != choice.target) continue;
    for (const StepRecord::Port& input : step.inputs) read.emplace(input.stream.node, input.stream.port);
  }
  std::vector<Stream> streams;
  for (const StepRecord& step : plan.steps) {
    if (step.place.step != choice.step) continue;
    for (const auto& [number, id] : step.outputs) {
      if (read.erase({id.node, id.port}) > 0) streams.push_back({id, plan.port(id).schema});
    }
  }
  return streams;
}

}  // namespace

Preview preview(const Session& session, const Request& request, const PreviewChoice& choice,
                const std::stop_token& stop) {
  Preview result;
  BoundDocument document(session, request, stop);
  document.connect(Intent::Look);
  const auto* named = find_stream(document.plan(), choice.step);
  // A step is in the plan only if it and all before it have no problem.
  if (named != nullptr && !choice.step.empty()) document.forget_problems();
  document.extend([&](Plan& plan) {
    if (named == nullptr) throw no_such_stream(plan, choice.step);
    const std::string name = named->first;
    std::vector<Stream> streams = streams_between(plan, choice);
    if (streams.empty()) streams = named->second;
    skip_writers(plan);
    Builder builder(plan, plan.add_step({}, "preview", 0, plan.nodes[streams.back().id.node].step->phase));
    const Stream rows = concatenate(builder, streams);
    result.stream = name;
    result.schema = rows.schema;
    builder.add(std::make_unique<FirstRows>(Fields(rows.schema, plan.run.values), choice.most_rows, result), {rows},
                std::vector<Schema>());
    keep_only_upstream_of_last(plan);
  });
  document.finish();
  result.errors = document.problems();
  if (!result.errors.empty()) return result;
  AcknowledgingStage::withhold_all(document.plan());
  const std::optional<Error> error = Execution(document.plan()).run(stop);
  // What fails after the rows that are shown was only read ahead.
  if (error && !result.has_more) result.errors.push_back(*error);
  return result;
}

}  // namespace samovar
