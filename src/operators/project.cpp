#include "operators/project.hpp"

#include <algorithm>
#include <numeric>

#include "base/strings.hpp"
#include "operators/shape.hpp"

namespace samovar {
namespace {

class Project final : public Transform, public Shaped {
 public:
  explicit Project(const Fields& fields)
      : names_(fields.schema().names()), checks_(fields.checks()), values_(fields.stored()) {}

  std::string describe() const override {
    std::vector<std::string> computed, kept;
    for (size_t i = 0; i < values_.size(); ++i) {
      if (!values_[i]) continue;
      const bool is_kept = values_[i]->kind == ExprNode::Kind::Column && values_[i]->name == names_[i];
      (is_kept ? kept : computed).push_back(is_kept ? names_[i] : names_[i] + " = " + samovar::describe(values_[i]));
    }
    if (computed.empty()) return kept.empty() ? "check only, as nothing reads the fields" : "keep " + join(kept, ", ");
    return "compute " + join(computed, "\n");
  }

  Shape shape() const override { return row_wise({checks_, values_}); }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    for (size_t i = 0; i < values_.size(); ++i) {
      types_.push_back(values_[i]->type);
      if (!wanted[0][i]) values_[i] = nullptr;
    }
    mark_columns(checks_, needed[0]);
    mark_columns(values_, needed[0]);
  }

  void process(const Batch& input, Output& output) const override {
    Evaluation evaluate(input, output.errors);
    evaluate(checks_);
    Batch result{input.rows, {}, input.origins};
    result.columns.reserve(values_.size());
    for (size_t i = 0; i < values_.size(); ++i) {
      result.columns.push_back(values_[i] ? evaluate(values_[i]) : Column(types_[i]));
    }
    output.ports[0] = output.errors.empty() ? std::move(result) : result.select(output.errors.survivors(input.rows));
  }

 private:
  std::vector<std::string> names_;
  std::vector<Expr> checks_, values_;
  std::vector<Type> types_;
};

}  // namespace

Stream project(Builder& builder, const Stream& input, const Fields& fields) {
  Stream output = builder.add(std::make_unique<Project>(fields), {input}, fields.schema());
  for (const SortedColumn& sorted : input.order) {
    const auto same = std::ranges::find_if(fields.stored(), [&](const Expr& value) {
      return value->kind == ExprNode::Kind::Column && value->column == sorted.column;
    });
    if (same == fields.stored().end()) break;
    const ColumnIndex index = same - fields.stored().begin();
    if (output.schema[index].type != input.schema[sorted.column].type) break;
    output.order.push_back({index, sorted.ordering});
  }
  return output;
}

std::vector<ColumnIndex> first_columns(size_t count) {
  std::vector<ColumnIndex> columns(count);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

Stream convert_all(Builder& builder, const Stream& input) {
  if (std::ranges::none_of(input.schema, [](const Field& field) { return field.unconverted.has_value(); }))
    return input;
  Fields fields(input.schema, builder.settings());
  for (ColumnIndex i = 0; i < fields.size(); ++i) {
    const auto [field, value] = fields[i];
    fields.replace(i, field, value);
  }
  Stream output = project(builder, input, fields);
  output.order = input.order;
  return output;
}

}  // namespace samovar
