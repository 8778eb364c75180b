#include "kettle/written_field.hpp"

#include "data/java_double.hpp"
#include "data/masks/date_mask.hpp"
#include "expr/convert.hpp"
#include "expr/functions/bulk_text.hpp"
#include "expr/functions/shortcut.hpp"
#include "expr/lift.hpp"
#include "kettle/field_options.hpp"

namespace samovar::kettle {
namespace {

using delimited::Quoting;

// Kettle's length for a text of unlimited length.
constexpr int unlimited_length = 9'999'999;

bool has_length(const Field& field) {
  return field.type == Type::String && field.format.length >= 0 && field.format.length < unlimited_length;
}

// Cuts or pads to a number of UTF-16 units. Where Java would cut a character in two, a blank takes its place.
Expr fit_to_length(const Expr& text, size_t length, bool pads_null) {
  const auto fit = [=](std::string& out, std::optional<std::string_view> value) {
    if (!value && !pads_null) return false;
    const std::string_view bytes = value.value_or("");
    size_t end = 0, units = 0;
    for (; end < bytes.size(); ++end) {
      const auto byte = static_cast<uint8_t>(bytes[end]);
      const size_t more = (byte & 0xC0) == 0x80 ? 0 : byte >= 0xF0 ? 2 : 1;
      if (units + more > length) break;
      units += more;
    }
    out.append(bytes, 0, end).append(length - units, ' ');
    return true;
  };
  return fn::with_shortcut(lift("fit_to_length", Purity::Total, fit, text),
                           [=](std::span<const Column> arguments, size_t rows) {
                             return fn::fit_in_bulk(arguments[0], rows, length, pads_null);
                           });
}

// As Java's toString.
Expr dumped(const Expr& value, const ValueSettings& settings) {
  const auto as_text = [&](const Format& format) { return convert(value, Type::String, format, settings); };
  switch (value->type) {
    case Type::Integer:
      return as_text({.mask = "0"});
    case Type::Number:
      return lift(
          "to_string", Purity::Total,
          [](std::string& out, double x) {
            std::array<char, max_java_double_size> text{};
            out.append(text.data(), write_java_double(x, text.data()));
          },
          value);
    case Type::Decimal:
      return lift("to_string", Purity::Total, [](const Decimal& x) { return x.to_java_string(); }, value);
    case Type::Date:
      return as_text({.mask = std::string(java_date_mask), .locale = "en_US"});
    case Type::Timestamp:
      return lift(
          "trim_zeros", Purity::Total,
          [](std::string_view text) {
            return text.substr(0, std::max(text.find_last_not_of('0'), text.size() - 9) + 1);
          },
          as_text({.mask = "yyyy-MM-dd HH:mm:ss.SSSSSSSSS", .locale = "en_US"}));
    default:
      return as_text({.length = 5});
  }
}

// Kettle's test for writing a lazily converted value as it was read.
bool keeps_spelling(const Field& field) {
  const Format &read = *field.unconverted, &written = field.format;
  if (read.trim != Trim::None || written.trim != Trim::None || field.type == Type::String) return false;
  if (field.type == Type::Boolean) return true;
  if (read.mask != written.mask) return false;
  return is_temporal(field.type) ||
         (written.length < 0 && written.precision < 0 && !read.mask.empty() && !read.group.empty() &&
          read.group == written.group && read.decimal == written.decimal && read.currency == written.currency);
}

Expr text_of(const Fields& input, ColumnIndex index, const Field& field, const WrittenRow& options,
             const ValueSettings& settings) {
  if (field.unconverted && (options.is_fast_dump || keeps_spelling(field))) return input.stored()[index];
  Expr value = input[index].value;
  if (field.type == Type::Binary) return value;
  if (options.is_fast_dump) return dumped(value, settings);
  if (field.type != Type::String) return convert(value, Type::String, field.format, settings);
  const Expr text = trim(value, field.format.trim);
  return has_length(field) ? fit_to_length(text, field.format.length, !options.fields.empty()) : text;
}

Expr with_null_text(const Expr& text, const Expr& stored, const std::string& null_text, bool empty_is_null) {
  const auto kernel = [empty_is_null, other = constant_text(null_text)](std::span<const Column> arguments, size_t rows,
                                                                        RowErrors& /*errors*/) {
    const bool can_be_empty = empty_is_null && arguments[1].type() == Type::String;
    Selection own(rows);
    for (size_t row = 0; row < rows; ++row) {
      const bool is_null = arguments[1].is_null(row) || (can_be_empty && arguments[1].view<Text>()[row].empty());
      own[row] = is_null ? no_row : row;
    }
    return gather_either(arguments[0], own, other, Selection(rows));
  };
  return call("null_text", text->type, Purity::Total, {text, stored}, kernel);
}

void apply(const WrittenField& listed, Format& format) {
  if (!listed.mask.empty()) format.mask = listed.mask;
  format.decimal = listed.decimal;
  format.group = listed.group;
  format.currency = listed.currency;
  format.length = listed.length;
  format.precision = listed.precision;
  format.trim = listed.trim;
}

Quoting quoting_of(Type type, const WrittenRow& options, bool is_header) {
  if (type == Type::Binary && !is_header) return Quoting::Never;
  const bool is_forced = options.forces_enclosure && (is_header || !options.is_padded);
  if (is_forced && type == Type::String) return Quoting::UnlessEmpty;
  return is_forced || !options.encloses_only_if_forced ? Quoting::AsNeeded : Quoting::Never;
}

}  // namespace

void WrittenField::describe(OptionSet<WrittenField>& set) {
  set.add("name", &WrittenField::field).required().doc("Field to write.");
  set.add("format", &WrittenField::mask).doc("Mask of a number or date. The default is the field's own.");
  set.add("currency", &WrittenField::currency).doc("Currency symbol.");
  set.add("decimal", &WrittenField::decimal).doc("Decimal symbol.");
  set.add("group", &WrittenField::group).doc("Grouping symbol.");
  set.add("nullif", &WrittenField::null_text).doc("Text to write for null.");
  set.add("length", &WrittenField::length).doc("Cuts and pads a String. Gives zeros to a number that has no mask.");
  set.add("precision", &WrittenField::precision).doc("Decimals of a number that has a length and no mask.");
  set.add("trim_type", &WrittenField::trim, trim_names()).lenient().doc("Sides from which white space is removed.");
}

SpelledRow spell_row(const WrittenRow& options, const Fields& input, const std::string& line_end,
                     const ValueSettings& settings) {
  SpelledRow row{.spelling = {.quote = options.enclosure}, .schema = input.schema()};
  delimited::Spelling header = row.spelling;
  const size_t count = options.fields.empty() ? input.size() : options.fields.size();
  for (size_t i = 0; i < count; ++i) {
    const WrittenField* listed = options.fields.empty() ? nullptr : &options.fields[i];
    const ColumnIndex index = listed != nullptr ? require(input.schema(), listed->field) : i;
    Field field = input.schema()[index];
    if (listed != nullptr) apply(*listed, field.format);
    row.names.push_back(listed != nullptr ? listed->field.text : field.name);
    Expr text = at_place(listed != nullptr ? listed->field.place : Place(),
                         [&] { return text_of(input, index, field, options, settings); });
    if (listed != nullptr && !listed->null_text.empty()) {
      const Expr value = field.type == Type::String ? input[index].value : input.stored()[index];
      text = with_null_text(text, value, listed->null_text, settings.empty_is_null);
    }
    row.values.push_back(for_field(field.name, text));
    const std::string& delimiter = i + 1 < count ? options.separator : line_end;
    row.spelling.fields.push_back({delimiter, quoting_of(field.type, options, false)});
    header.fields.push_back({delimiter, quoting_of(field.type, options, true)});
    if (has_length(field) && !options.is_fast_dump) row.padded_bytes += field.format.length;
    row.schema[index] = std::move(field);
  }
  if (count == 0) {  // A row without fields is an empty line.
    row.spelling.fields = {{line_end}};
    row.values = {null_of(Type::String)};
    row.names = {""};
    header = row.spelling;
  }
  row.header = delimited::RowWriter(header).write_one(row.names);
  return row;
}

}  // namespace samovar::kettle
