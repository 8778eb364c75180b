#include "operators/declared_fields.hpp"

#include "base/error.hpp"
#include "data/value_text.hpp"
#include "expr/convert.hpp"

namespace samovar {
namespace {

Expr whole_numbers(const Expr& value) {
  const auto check = [](std::span<const Column> arguments, size_t rows, RowErrors& errors) {
    const Column& column = arguments[0];
    for (size_t row = 0; row < rows; ++row) {
      if (column.is_null(row)) continue;
      const bool is_whole = column.type() == Type::Number
                                ? column.view<double>()[row] == std::trunc(column.view<double>()[row])
                                : column.view<Decimal>()[row].without_trailing_zeros().scale() <= 0;
      if (!is_whole) errors.add(row, fmt::format("{} is not an integer", shown(plain_text(column, row))));
    }
    return column;
  };
  return call("whole", value->type, Purity::Partial, {value}, check);
}

}  // namespace

Fields as_declared(const Schema& input, const std::vector<DeclaredField>& declared, const ValueSettings& settings) {
  Fields fields(input, settings);
  std::vector<ColumnIndex> sources;
  for (const DeclaredField& line : declared) sources.push_back(input.require(line.source));
  fields.select(sources);
  for (ColumnIndex i = 0; i < declared.size(); ++i) {
    Field field = declared[i].field;
    Expr value = fields[i].value;
    if (field.type == Type::Integer && is_numeric(value->type) && value->type != Type::Integer)
      value = whole_numbers(value);
    if (value->type != field.type) {
      const Format& format = value->type == Type::String ? field.format : input[sources[i]].format;
      value = for_field(field.name, convert(value, field.type, format, settings));
    }
    field.unconverted.reset();
    fields.replace(i, std::move(field), std::move(value));
  }
  return fields;
}

}  // namespace samovar
