#include "connect/database/decoder.hpp"

#include <charconv>
#include <cmath>

#include "base/strings.hpp"
#include "connect/database/time_text.hpp"
#include "data/column_builder.hpp"
#include "data/digits.hpp"
#include "data/masks/field_masks.hpp"

namespace samovar::db {
namespace {

template <class T>
std::optional<T> whole_text_as(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<int64_t> read_integer(std::string_view text) {
  if (const auto value = whole_text_as<int64_t>(text)) return value;
  const std::optional<Decimal> number = Decimal::parse(text);
  const std::optional<int64_t> whole = number ? number->to_integer() : std::nullopt;
  return whole && Decimal(*whole) == *number ? whole : std::nullopt;
}

// "-$1,234.50", in any locale: the digits are hundredths unless the currency has no fraction.
std::optional<double> read_money(std::string_view text) {
  std::string digits = text.find_first_of("-(") == std::string::npos ? "" : "-";
  std::ranges::copy_if(text, std::back_inserter(digits), is_digit);
  const size_t last = text.find_last_of("0123456789"), point = text.find_last_of(".,", last);
  return whole_text_as<double>(point != std::string::npos && last - point == 2 ? digits + "e-2" : digits);
}

std::optional<bool> read_boolean(std::string_view text) {
  if (text == "t" || is_yes(text)) return true;
  if (text == "f" || text == "0" || text == "N" || text == "false") return false;
  return std::nullopt;
}

Columns read_as(Columns columns, const Schema& fields) {
  if (columns.size() < fields.size())
    throw invalid("the SQL gives {} columns for {} fields", columns.size(), fields.size());
  for (size_t i = 0; i < fields.size(); ++i) columns[i].field = fields[i];
  return columns;
}

}  // namespace

Decoder::Decoder(Columns columns, const Settings& settings)
    : columns_(std::move(columns)), kept_(columns_.size()), connection_name_(settings.name) {
  if (std::ranges::any_of(columns_, [](const ColumnInfo& column) { return is_temporal(column.field.type); })) {
    zone_ = zone_of({}, settings.values);
  }
  const std::string behaviour = replace_all(settings.option("zeroDateTimeBehavior"), "_", "");
  if (equals_ignoring_case(behaviour, "convertToNull")) zero_dates_ = ZeroDates::Null;
  if (equals_ignoring_case(behaviour, "round")) zero_dates_ = ZeroDates::Rounded;
}

Decoder::Decoder(Columns columns, const Schema& fields, const Settings& settings)
    : Decoder(read_as(std::move(columns), fields), settings) {
  kept_ = fields.size();
}

std::optional<Timestamp> Decoder::read_time(std::string_view text, Storage storage) const {
  if (storage == Storage::Year) return parse_time(std::string(text) + "-01-01", zone_);
  if (storage == Storage::AnyTime) {
    if (const auto millis = whole_text_as<int64_t>(text)) return to_timestamp({*millis});
    if (const auto number = whole_text_as<double>(text); number && std::abs(*number) < 1e15) {
      constexpr double julian_1970 = 2'440'587.5;
      if (std::abs(*number) < last_julian_day)
        return to_timestamp({std::llround((*number - julian_1970) * millis_per_day)});
      const double millis = std::floor(*number);
      return Timestamp{to_timestamp({std::llround(millis)}).nanos + (std::llround((*number - millis) * 1000) * 1000)};
    }
  }
  if (zero_dates_ == ZeroDates::Rounded && text.starts_with("0000-00-00")) text = "0001-01-01";
  return parse_time(text, zone_);
}

Error Decoder::unreadable(const ColumnInfo& column, std::string_view text) const {
  const char* advice = "";
  if (text.starts_with("0000-00-00")) advice = ". Give the connection the option zeroDateTimeBehavior=convertToNull";
  if (column.field.type == Type::Boolean)
    advice = ". To read MySQL's tinyint(1) as a number, set the option tinyInt1isBit=false";
  return environment("connection \"{}\": the column \"{}\" holds {}, which is no {}{}", connection_name_,
                     column.field.name, shown(text), type_name(column.field.type), advice);
}

template <class T>
Column Decoder::decode_column(const Cells& cells, size_t index) const {
  const ColumnInfo& column = columns_[index];
  const size_t rows = cells.owners.size(), width = columns_.size();
  ColumnBuilder<T> builder(rows, column.field.type);
  for (size_t row = 0; row < rows; ++row) {
    const auto [offset, size] = cells.spans[(row * width) + index];
    if (size == Cells::null) {
      builder.set_null(row);
      continue;
    }
    const std::string_view text(cells.bytes->data() + offset, size);
    std::optional<T> value;
    if constexpr (std::is_same_v<T, Text>) {
      value = Text(text.data(), size);
    } else if constexpr (std::is_same_v<T, int64_t>) {
      value = read_integer(text);
    } else if constexpr (std::is_same_v<T, double>) {
      value = column.storage == Storage::Money ? read_money(text) : whole_text_as<double>(text);
    } else if constexpr (std::is_same_v<T, Decimal>) {
      value = Decimal::parse(text);
    } else if constexpr (std::is_same_v<T, bool>) {
      value = read_boolean(text);
    } else if (const std::optional<Timestamp> time = read_time(text, column.storage)) {
      if constexpr (std::is_same_v<T, Date>) {
        value = to_date(*time);
      } else {
        value = time;
      }
    } else if (zero_dates_ == ZeroDates::Null && text.starts_with("0000-00-00")) {
      builder.set_null(row);
      continue;
    }
    if (!value) throw unreadable(column, text);
    builder.set(row, *value);
  }
  if constexpr (std::is_same_v<T, Text>) builder.keep(cells.bytes);
  return builder.finish();
}

Batch Decoder::decode(const Cells& cells) const {
  Batch batch{cells.owners.size()};
  for (size_t index = 0; index < kept_; ++index) {
    batch.columns.push_back(
        with_value_type(columns_[index].field.type, [&]<class T>() { return decode_column<T>(cells, index); }));
  }
  return batch;
}

}  // namespace samovar::db
