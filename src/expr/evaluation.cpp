#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "base/vectorised.hpp"
#include "data/bulk_builder.hpp"
#include "expr/expression.hpp"

namespace samovar {

namespace {

using Kind = ExprNode::Kind;

template <class T>
void blend_values(const bool* holds, size_t rows, const T* first, size_t first_mask, const T* second,
                  size_t second_mask, T* out) {
  for (size_t row = 0; row < rows; ++row) {
    const std::array sources{second + (row & second_mask), first + (row & first_mask)};
    out[row] = *sources[holds[row] ? 1 : 0];
  }
}

// The row of `first` where the condition holds, else that of `second`.
Column blend(const bool* holds, size_t rows, const Column& first, const Column& second) {
  return with_storage_type(first.type(), [&]<class T> {
    const ColumnView<T> a = first.view<T>(), b = second.view<T>();
    BulkBuilder<T> out(rows, first.type());
    out.keep(first.heap());
    out.keep(second.heap());
    blend_values(holds, rows, a.values, a.value_mask, b.values, b.value_mask, out.values());
    if (first.may_have_nulls() || second.may_have_nulls())
      blend_values(holds, rows, a.nulls, a.null_mask, b.nulls, b.null_mask, out.nulls());
    return out.finish();
  });
}

}  // namespace

Evaluation::Evaluation(const Evaluation& parent, const Selection& selection, RowErrors& errors)
    : batch_(parent.batch_), rows_(selection.size()), errors_(errors), parent_(&parent), selection_(&selection) {}

Column Evaluation::operator()(const Expr& expression) {
  if (auto result = known(*expression)) return *std::move(result);
  Column result = compute(*expression);
  results_.emplace_back(expression.get(), result);
  return result;
}

std::vector<Column> Evaluation::operator()(std::span<const Expr> expressions) {
  std::vector<Column> columns;
  columns.reserve(expressions.size());
  for (const Expr& expression : expressions) columns.push_back((*this)(expression));
  return columns;
}

std::optional<Column> Evaluation::known(const ExprNode& node) const {
  if (node.kind == Kind::Constant) return node.value;
  if (node.kind == Kind::Column && parent_ == nullptr) return batch_.columns[node.column];
  for (const auto& [computed, result] : results_) {
    if (computed == &node) return result;
  }
  if (parent_ == nullptr) return std::nullopt;
  const std::optional<Column> whole = parent_->known(node);
  return whole ? std::optional(gather(*whole, *selection_)) : std::nullopt;
}

Column Evaluation::compute(const ExprNode& node) {
  if (node.kind == Kind::Call) return apply(node);
  if (node.kind == Kind::Choice) return branch(node);
  const size_t earlier = errors_.all().size();
  Column result = (*this)(node.arguments.front());
  for (RowError& error : std::span(errors_.all()).subspan(earlier)) {
    if (error.field.empty()) error.field = node.name;
  }
  return result;
}

Column Evaluation::apply(const ExprNode& node) {
  const std::vector<Column> arguments = (*this)(node.arguments);
  if (node.purity != Purity::Volatile && rows_ > 1 && std::ranges::all_of(arguments, &Column::is_constant)) {
    RowErrors errors;
    const Column once = node.kernel(arguments, 1, errors);
    if (errors.empty()) return once.constant_of(0);
  }
  return node.kernel(arguments, rows_, errors_);
}

// `positions` holds each row that takes the branch, else no_row. Afterwards it holds where the row's result is.
Column Evaluation::on_rows(const Expr& expression, Selection& positions) {
  if (!expression->may_fail) return (*this)(expression);
  if (std::optional<Column> whole = parent_ == nullptr ? known(*expression) : std::nullopt) return *std::move(whole);
  Selection selection;
  for (RowIndex& position : positions) {
    if (position == no_row) continue;
    selection.push_back(position);
    position = selection.size() - 1;
  }
  if (selection.empty()) return Column(expression->type);
  RowErrors errors;
  Column result = Evaluation(*this, selection, errors)(expression);
  for (RowError& error : errors.all()) errors_.add(selection[error.row], std::move(error.message), error.field);
  return result;
}

Column Evaluation::branch(const ExprNode& node) {
  const Column condition = (*this)(node.arguments[0]);
  const ColumnView<bool> holds = condition.view<bool>();
  if (condition.is_constant()) return (*this)(node.arguments[holds[0] ? 1 : 2]);
  const size_t count =
      vectorised([flags = holds.values, rows = rows_] { return std::accumulate(flags, flags + rows, uint32_t{0}); });
  if (count == 0 || count == rows_) return (*this)(node.arguments[count == 0 ? 2 : 1]);
  if (!node.arguments[1]->may_fail && !node.arguments[2]->may_fail) {
    const Column if_true = (*this)(node.arguments[1]);
    return blend(holds.values, rows_, if_true, (*this)(node.arguments[2]));
  }
  Selection true_rows(rows_), false_rows(rows_);
  for (RowIndex row = 0; row < rows_; ++row) {
    const RowIndex if_true = -static_cast<RowIndex>(holds[row]);
    true_rows[row] = row | ~if_true;
    false_rows[row] = row | if_true;
  }
  const Column if_true = on_rows(node.arguments[1], true_rows);
  const Column if_false = on_rows(node.arguments[2], false_rows);
  return gather_either(if_true, true_rows, if_false, false_rows);
}

Column evaluate_constant(const Expr& expression) {
  const Batch one_row{.rows = 1};
  RowErrors errors;
  const Column value = Evaluation(one_row, errors)(expression);
  if (errors.empty()) return value.constant_of(0);
  const RowError& error = errors.all().front();
  throw error.field.empty() ? invalid("{}", error.message) : invalid("field \"{}\": {}", error.field, error.message);
}

}  // namespace samovar
