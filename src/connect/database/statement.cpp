#include "connect/database/statement.hpp"

#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "data/column_builder.hpp"
#include "data/masks/field_masks.hpp"

namespace samovar::db {
namespace {

// `change` sets a row that is not null.
template <class From, class To, class Change>
Column changed(const Column& column, size_t rows, const Change& change) {
  const ColumnView<From> values = column.view<From>();
  ColumnBuilder<To> builder(rows);
  builder.keep(column.heap());
  for (size_t row = 0; row < rows; ++row) {
    if (values.is_null(row)) {
      builder.set_null(row);
    } else {
      change(builder, row, values[row]);
    }
  }
  return builder.finish();
}

double rounded(double value, int precision) {
  if (!std::isfinite(value)) return value;
  const Decimal exact = Decimal::shortest(value);
  return exact.scale() <= precision ? value : exact.rescale(precision, Rounding::HalfEven).to_double();
}

bool has_empty_text(const Column& column, size_t rows) {
  const ColumnView<Text> texts = column.view<Text>();
  for (size_t row = 0; row < rows; ++row) {
    if (texts[row].empty() && !texts.is_null(row)) return true;
  }
  return false;
}

template <class T>
void append_number(std::string& out, T value) {
  std::array<char, 32> digits{};
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr - digits.data());
}

}  // namespace

Parameter::Parameter(const Field& field, const Settings& settings)
    : type(field.type == Type::Boolean && !settings.has_booleans ? Type::String : field.type),
      precision(field.format.precision),
      empty_is_null(settings.values.empty_is_null || settings.product == Product::Oracle) {
  if (type > Type::Binary)
    throw unsupported("the {} in the field \"{}\" cannot go to a database", type_name(type), field.name);
  if (is_temporal(type)) zone = zone_of(field.format, settings.values);
}

Column Parameter::bound(const Column& column, size_t rows) const {
  if (column.type() == Type::Boolean && type == Type::String) {
    return changed<bool, Text>(
        column, rows, [](auto& out, size_t row, bool flag) { out.set(row, std::string_view(flag ? "Y" : "N")); });
  }
  if (type == Type::Number && precision >= 0) {
    return changed<double, double>(
        column, rows, [&](auto& out, size_t row, double value) { out.set(row, rounded(value, precision)); });
  }
  if (type == Type::String && empty_is_null && has_empty_text(column, rows)) {
    return changed<Text, Text>(column, rows, [](auto& out, size_t row, const Text& text) {
      text.empty() ? out.set_null(row) : out.set(row, text);
    });
  }
  return column;
}

void Parameter::append_text(std::string& out, const Column& column, size_t row, bool with_offset) const {
  switch (type) {
    case Type::Integer:
      return append_number(out, column.view<int64_t>()[row]);
    case Type::Number:
      if (const double value = column.view<double>()[row]; std::isfinite(value)) {
        append_number(out, value);
      } else {
        out += std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
      }
      return;
    case Type::Decimal:
      out += column.view<Decimal>()[row].to_plain_string();
      return;
    case Type::Boolean:
      out += column.view<bool>()[row] ? '1' : '0';
      return;
    case Type::Date:
    case Type::Timestamp: {
      // A date field with the precision 1 holds days.
      const bool is_day = type == Type::Date && precision == 1;
      const TimeParts parts = is_day ? TimeParts::Day : with_offset ? TimeParts::WithOffset : TimeParts::DayAndTime;
      return append_time(out, time_at(column, row), zone, parts);
    }
    default:
      out += column.view<Text>()[row].view();
  }
}

Parameters parameters_for(const Schema& fields, const Settings& settings) {
  Parameters parameters;
  for (const Field& field : fields) parameters.emplace_back(field, settings);
  return parameters;
}

Batch bound(const Parameters& parameters, const Batch& values) {
  Batch batch{values.rows};
  for (size_t i = 0; i < parameters.size(); ++i)
    batch.columns.push_back(parameters[i].bound(values.columns.at(i), values.rows));
  return batch;
}

Timestamp time_at(const Column& column, size_t row) {
  return column.type() == Type::Date ? to_timestamp(column.view<Date>()[row]) : column.view<Timestamp>()[row];
}

}  // namespace samovar::db
