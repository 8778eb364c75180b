#include "expr/functions/logic.hpp"

#include <unordered_set>

#include "expr/functions/pairwise.hpp"

namespace samovar::fn {
namespace {

// `table` holds the result for (false, false), (false, true), (true, false) and (true, true), from its lowest bit up.
Expr truth_table(std::string name, unsigned table, std::vector<Expr> sides) {
  return call(std::move(name), Type::Boolean, Purity::Total, std::move(sides),
              [table](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
                const ColumnView<bool> left = arguments.front().view<bool>(), right = arguments.back().view<bool>();
                BulkBuilder<bool> out(rows);
                set_pairwise(out, rows, left, right,
                             [table](bool a, bool b) { return (table >> ((2 * unsigned{a}) + unsigned{b}) & 1) != 0; });
                return out.finish();
              });
}

void find_columns(const Expr& value, std::unordered_set<Expr>& seen, std::vector<Expr>& columns) {
  if (!seen.insert(value).second) return;
  if (value->kind == ExprNode::Kind::Column) columns.push_back(value);
  for (const Expr& argument : value->arguments) find_columns(argument, seen, columns);
}

}  // namespace

Expr boolean(bool value) { return constant(constant_column(value)); }
Expr integer(int64_t value) { return constant(constant_column(value)); }
Expr number(double value) { return constant(constant_column(value)); }

Expr both(const Expr& left, const Expr& right) {
  return truth_table("and", 0b1000, {left, right->may_fail ? choose(left, right, boolean(false)) : right});
}

Expr either(const Expr& left, const Expr& right) {
  return truth_table("or", 0b1110, {left, right->may_fail ? choose(left, boolean(true), right) : right});
}

Expr exactly_one(const Expr& left, const Expr& right) { return truth_table("xor", 0b0110, {left, right}); }
Expr is_false(const Expr& value) { return truth_table("not", 0b0001, {value}); }

Expr is_null(const Expr& value, bool empty_is_null) {
  const bool by_size = empty_is_null && value->type == Type::String;
  return call("is_null", Type::Boolean, Purity::Total, {value},
              [by_size](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
                const Column& column = arguments[0];
                if (!by_size && !column.may_have_nulls()) return constant_column(false);
                const ColumnView<Text> texts = column.view<Text>();
                ColumnBuilder<bool> out(rows);
                for (size_t row = 0; row < rows; ++row) out.set(row, by_size ? texts[row].empty() : texts.is_null(row));
                return out.finish();
              });
}

Expr if_null(const Expr& value, const Expr& fallback) { return choose(is_null(value), fallback, value); }
Expr null_if(const Expr& condition, const Expr& value) { return choose(condition, null_of(value->type), value); }

Expr failure(Type type, std::string message) { return not_null(null_of(type), std::move(message)); }

Expr not_null(const Expr& value, std::string message) {
  return call("not_null", value->type, Purity::Partial, {value},
              [message = std::move(message)](std::span<const Column> arguments, size_t rows, RowErrors& errors) {
                for (size_t row = 0; arguments[0].may_have_nulls() && row < rows; ++row) {
                  if (arguments[0].is_null(row)) errors.add(row, message);
                }
                return arguments[0];
              });
}

// The kernel gets the columns that `value` reads, and evaluates it apart.
Expr fails(const Expr& value) {
  if (!value->may_fail) return boolean(false);
  std::unordered_set<Expr> seen;
  std::vector<Expr> columns;
  find_columns(value, seen, columns);
  return call("fails", Type::Boolean, Purity::Total, columns,
              [value, columns](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
                Batch batch{rows};
                for (size_t i = 0; i < columns.size(); ++i) {
                  batch.columns.resize(std::max(batch.columns.size(), columns[i]->column + 1));
                  batch.columns[columns[i]->column] = arguments[i];
                }
                RowErrors caught;
                Evaluation(batch, caught)(value);
                ColumnBuilder<bool> out(rows);
                for (size_t row = 0; row < rows; ++row) out.set(row, false);
                for (const RowError& error : caught.all()) out.set(error.row, true);
                return out.finish();
              });
}

}  // namespace samovar::fn
