#include "expr/convert.hpp"

#include <cmath>

#include "data/java_double.hpp"
#include "data/white_space.hpp"
#include "expr/conversions/conversions.hpp"
#include "expr/lift.hpp"

namespace samovar {
namespace {

using conversions::name_for;

Error out_of_range(std::string_view value) { return invalid("{} is out of range for an integer", value); }

int64_t truncated(double value) {
  if (!(value >= -0x1p63 && value < 0x1p63)) throw out_of_range(java_double_string(value));
  return static_cast<int64_t>(value);
}

int64_t truncated(const Decimal& value) {
  if (const auto whole = value.to_integer()) return *whole;
  throw out_of_range(shown(value.to_java_string()));
}

// As Java's Math.round: -1.5 is -1.
int64_t rounded(double value) {
  const int64_t whole = truncated(value);
  const double fraction = value - static_cast<double>(whole);
  return whole + (fraction >= 0.5 ? 1 : 0) - (fraction < -0.5 ? 1 : 0);
}

template <class Function>
Expr always(Type to, Function function, const Expr& value) {
  return lift(name_for(to), Purity::Total, function, value);
}

template <class Function>
Expr if_in_range(Type to, Function function, const Expr& value) {
  return lift(name_for(to), Purity::Partial, function, value);
}

// As in Kettle, only a value that is not null fails.
Expr impossible(const Expr& value, Type to) {
  const std::string message =
      fmt::format("a {} value cannot be converted to {}", type_name(value->type), type_name(to));
  return call(name_for(to), to, Purity::Partial, {value},
              [=](std::span<const Column> arguments, size_t rows, RowErrors& errors) {
                for (size_t row = 0; row < rows; ++row) {
                  if (!arguments[0].is_null(row)) errors.add(row, message);
                }
                return Column(to);
              });
}

// A date counts milliseconds, and so does a timestamp on its way to an integer or a number.
Expr to_integer(const Expr& value, bool rounds) {
  constexpr Type to = Type::Integer;
  switch (value->type) {
    case Type::Boolean:
      return always(to, [](bool x) { return static_cast<int64_t>(x); }, value);
    case Type::Number:
      if (rounds) return if_in_range(to, [](double x) { return rounded(x); }, value);
      return if_in_range(to, [](double x) { return truncated(x); }, value);
    case Type::Decimal:
      return if_in_range(to, [](const Decimal& x) { return truncated(x); }, value);
    case Type::Date:
      return reinterpreted(value, to);
    case Type::Timestamp:
      return always(to, [](Timestamp x) { return to_date(x).millis; }, value);
    default:
      return value;
  }
}

Expr between_values(const Expr& value, Type to) {
  const Type from = value->type;
  if ((from == Type::Boolean && is_temporal(to)) || (is_temporal(from) && to == Type::Boolean))
    return impossible(value, to);
  switch (to) {
    case Type::Integer:
      return to_integer(value, true);
    case Type::Number:
      if (from == Type::Decimal) return always(to, [](const Decimal& x) { return x.to_double(); }, value);
      return always(to, [](int64_t x) { return static_cast<double>(x); }, to_integer(value, false));
    case Type::Decimal:
      if (from == Type::Number) return if_in_range(to, [](double x) { return Decimal::shortest(x); }, value);
      if (from == Type::Timestamp) return always(to, [](Timestamp x) { return Decimal(x.nanos); }, value);
      return always(to, [](int64_t x) { return Decimal(x); }, to_integer(value, false));
    case Type::Boolean:
      if (from == Type::Number) return always(to, [](double x) { return std::fabs(x) >= 1; }, value);
      if (from == Type::Decimal) return always(to, [](const Decimal& x) { return x.sign() != 0; }, value);
      return always(to, [](int64_t x) { return x != 0; }, value);
    case Type::Date:
      return reinterpreted(to_integer(value, false), to);
    default:
      if (from == Type::Date) return always(to, [](Date x) { return to_timestamp(x); }, value);
      // Kettle takes a number for nanoseconds here.
      return always(to, [](int64_t x) { return Timestamp{x}; }, to_integer(value, false));
  }
}

// The type by way of which a timestamp and a number convert in a unit that the user chose.
std::optional<Type> chosen_way(Type from, Type to, TimestampUnit unit) {
  const bool applies = (from == Type::Timestamp && is_numeric(to)) || (is_numeric(from) && to == Type::Timestamp);
  if (!applies || unit == TimestampUnit::Mixed) return std::nullopt;
  if (unit == TimestampUnit::Milliseconds) return Type::Date;
  return from == Type::Timestamp && to != Type::Decimal ? std::optional(Type::Decimal) : std::nullopt;
}

}  // namespace

Expr reinterpreted(const Expr& value, Type to) {
  return call(name_for(to), to, Purity::Total, {value},
              [to](std::span<const Column> arguments, size_t /*rows*/, RowErrors& /*errors*/) {
                return arguments[0].as_type(to);
              });
}

Expr convert(const Expr& value, Type to, const Format& format, const ValueSettings& settings) {
  const Type from = value->type;
  if (from == to) return value;
  const std::string& charset = format.encoding.empty() ? settings.charset : format.encoding;
  if (from == Type::Binary && to == Type::String)
    return conversions::decode_binary(value, charset, settings.empty_is_null);
  if (from == Type::String && to == Type::Binary) return conversions::encode_binary(value, charset);
  if (from >= Type::Binary || to >= Type::Binary) return impossible(value, to);
  if (from == Type::String) return conversions::read_text(value, to, format, settings);
  if (to == Type::String) return conversions::write_text(value, format, settings);
  const std::optional<Type> way = chosen_way(from, to, settings.timestamp_unit);
  return between_values(way ? between_values(value, *way) : value, to);
}

Expr trim(const Expr& text, Trim sides) {
  if (sides == Trim::None) return text;
  return call("trim", Type::String, Purity::Total, {text},
              [sides](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
                const ColumnView<Text> input = arguments[0].view<Text>();
                const auto may_change = [&](size_t row) {
                  const std::string_view value = input[row].view();
                  return !value.empty() && (may_be_white_space(value.front()) || may_be_white_space(value.back()));
                };
                size_t first = 0;
                while (first < rows && !may_change(first)) ++first;
                if (first == rows) return arguments[0];
                TextBuilder out(rows);
                out.keep(arguments[0].heap());
                for (size_t row = 0; row < rows; ++row) {
                  if (input.is_null(row)) {
                    out.set_null(row);
                  } else if (may_change(row)) {
                    const std::string_view rest = without_white_space(input[row].view(), sides);
                    out.set(row, Text(rest.data(), rest.size()));
                  } else {
                    out.set(row, input[row]);
                  }
                }
                return out.finish();
              });
}

}  // namespace samovar
