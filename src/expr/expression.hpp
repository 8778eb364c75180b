#pragma once

#include <functional>

#include "data/batch.hpp"
#include "data/row_errors.hpp"
#include "data/schema.hpp"

namespace samovar {

// Computes a column from its arguments' columns. Called on many threads at once. A row that fails is added to
// `errors` and gives null.
using Kernel = std::function<Column(std::span<const Column> arguments, size_t rows, RowErrors& errors)>;

enum class Purity {
  Total,     // Never fails: may be skipped, or run on rows that do not need it.
  Partial,   // May fail a row, so it runs on exactly the rows that reach it, even if nothing reads the result.
  Volatile,  // As Partial, and equal arguments may give different results.
};

// The one typed IR. Nodes are immutable, and a node that is used twice is computed once.
struct ExprNode;
using Expr = std::shared_ptr<const ExprNode>;

struct ExprNode {
  enum class Kind { Column, Constant, Call, Choice, ForField };

  Kind kind;
  Type type;
  std::string name;  // Of the column, function or field.
  std::vector<Expr> arguments;
  ColumnIndex column = 0;
  Column value{Type::String};
  Kernel kernel;
  Purity purity = Purity::Total;
  bool may_fail = false;  // This node or one below it.
  size_t depth = 1;
};

// A column as it is stored. Steps use Fields instead, which knows about lazy conversion.
Expr column_at(const Schema& schema, ColumnIndex index);
// `value` is a constant column.
Expr constant(Column value);
Expr constant_text_of(std::string_view text);
Expr null_of(Type type);
Expr call(std::string name, Type type, Purity purity, std::vector<Expr> arguments, Kernel kernel);
// Each branch sees only its own rows. A null condition counts as false. The branches have one type.
Expr choose(Expr condition, Expr if_true, Expr if_false);
// Names the field in the errors of `value` that name none yet.
Expr for_field(std::string field, Expr value);

void mark_columns(std::span<const Expr> expressions, ColumnSet& used);
// For `explain`: `multiply(price, to_number(quantity))`.
std::string describe(const Expr& expression);

// Computes expressions over one batch. Used by one thread.
class Evaluation {
 public:
  Evaluation(const Batch& batch, RowErrors& errors) : batch_(batch), rows_(batch.rows), errors_(errors) {}

  Column operator()(const Expr& expression);
  std::vector<Column> operator()(std::span<const Expr> expressions);

 private:
  Evaluation(const Evaluation& parent, const Selection& selection, RowErrors& errors);

  std::optional<Column> known(const ExprNode& node) const;
  Column compute(const ExprNode& node);
  Column apply(const ExprNode& node);
  Column branch(const ExprNode& node);
  Column on_rows(const Expr& expression, Selection& positions);

  const Batch& batch_;
  size_t rows_;
  RowErrors& errors_;
  const Evaluation* parent_ = nullptr;
  const Selection* selection_ = nullptr;  // Of the parent's rows.
  std::vector<std::pair<const ExprNode*, Column>> results_;
};

// The value of an expression that reads no column. Throws Error if it fails.
Column evaluate_constant(const Expr& expression);

}  // namespace samovar
