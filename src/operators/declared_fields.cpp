#include "operators/declared_fields.hpp"

#include "base/error.hpp"
#include "data/column_builder.hpp"
#include "data/java_double.hpp"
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

Expr plain_texts(const Expr& value) {
  const auto write = [](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
    const Column& column = arguments[0];
    TextBuilder texts(rows);
    for (size_t row = 0; row < rows; ++row) {
      if (column.is_null(row)) {
        texts.set_null(row);
      } else {
        const bool is_double = column.type() == Type::Number;
        texts.set(row, is_double ? java_double_string(column.view<double>()[row]) : plain_text(column, row));
      }
    }
    return texts.finish();
  };
  return call("plain_text", Type::String, Purity::Total, {value}, write);
}

}  // namespace

Expr as_declared(const Operand& source, const Field& field, const ValueSettings& settings) {
  Expr value = source.value;
  const Type own = value->type;
  if (own == field.type) return value;
  if (field.type == Type::String && (is_numeric(own) || own == Type::Boolean)) return plain_texts(value);
  if (field.type == Type::Integer && is_numeric(own)) value = whole_numbers(value);
  Format format = field.format;
  if (own == Type::Binary || field.type == Type::Binary) format.encoding = "UTF-8";
  return for_field(field.name, convert(value, field.type, format, settings));
}

}  // namespace samovar
