#include "operators/database/key_bytes.hpp"

#include "data/column_builder.hpp"
#include "expr/keys.hpp"

namespace samovar {

Column key_bytes(const std::vector<Column>& columns, size_t rows) {
  if (columns.empty()) return constant_text("", Type::Binary);
  static const ValueSettings settings{.empty_is_null = false};
  std::vector<Field> fields;
  fields.reserve(columns.size());
  for (const Column& column : columns) fields.push_back({"", column.type()});
  const Schema schema(std::move(fields));
  Key key;
  for (ColumnIndex i = 0; i < columns.size(); ++i) key.push_back({column_at(schema, i)});
  const Batch batch{rows, columns};
  RowErrors none;
  return Evaluation(batch, none)(encode_key(key, settings));
}

std::vector<Column> bound_values(const db::Target& target, const db::Conditions& conditions, const Batch& values) {
  std::vector<Column> columns;
  const auto add = [&](ColumnIndex value) {
    columns.push_back(target.parameter(value).bound(values.columns[value], values.rows));
  };
  for (const db::Condition& condition : conditions) {
    if (condition.has_value()) add(condition.value);
    if (condition.test == db::Test::Between) add(condition.upper_value);
  }
  return columns;
}

bool matches_nothing(const db::Conditions& conditions, const std::vector<Column>& bound, size_t row) {
  auto column = bound.begin();
  for (const db::Condition& condition : conditions) {
    if (!condition.has_value()) continue;
    if (column->is_null(row) && condition.test != db::Test::EqualOrBothNull) return true;
    column += condition.test == db::Test::Between ? 2 : 1;
  }
  return false;
}

std::pair<Expr, Expr> comparable(const Fields& fields, ColumnIndex first, ColumnIndex second) {
  const Type leading = fields.schema()[first].type, other = fields.schema()[second].type;
  const Type type = leading == Type::Integer && is_numeric(other) ? other : leading;
  return {fields.as(type, fields[first]), fields.as(type, fields[second])};
}

}  // namespace samovar
