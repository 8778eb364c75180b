#include "operators/database/key_identity.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/strings.hpp"
#include "connect/database/queries.hpp"
#include "data/column_builder.hpp"
#include "data/key_table.hpp"
#include "expr/functions/utf16.hpp"
#include "operators/database/key_bytes.hpp"

namespace samovar {
namespace {

using db::Storage;
using Form = std::optional<std::string>;  // Equal for values that may be equal. Empty where nobody can tell.

Form number_form(const std::optional<Decimal>& number, const db::ColumnInfo& column) {
  if (!number) return std::nullopt;
  const Decimal plain = number->without_trailing_zeros();
  return column.scale >= 0 && plain.scale() > column.scale ? Form() : plain.to_java_string();
}

// `text` is yyyy-MM-dd, perhaps with a time and a fraction.
Form time_form(std::string text, const db::ColumnInfo& column) {
  constexpr size_t day_size = 10;
  if (text.ends_with(" 00:00:00")) text.resize(day_size);
  const size_t point = text.find('.');
  const int digits = point == std::string::npos ? 0 : static_cast<int>(text.find_last_not_of('0') - point);
  const bool is_cut = column.storage == Storage::Day
                          ? text.size() > day_size
                          : digits > std::max(column.scale, 0) && column.storage != Storage::AnyTime;
  return is_cut || column.storage == Storage::Time || column.storage == Storage::Year ? Form() : text;
}

Form text_form(std::string_view text, const db::ColumnInfo& column, bool is_exact) {
  if (is_numeric(column.field.type)) return number_form(Decimal::parse(trimmed(text)), column);
  if (is_temporal(column.field.type)) {
    const bool is_day = text.size() == 10 && text[4] == '-' && text[7] == '-';
    return is_day ? time_form(std::string(text), column) : Form();
  }
  if (is_exact) return std::string(text.substr(0, text.find_last_not_of(' ') + 1));
  if (column.field.type != Type::String || !fn::is_ascii(text)) return std::nullopt;
  std::string letters;
  for (const unsigned char c : text) {
    if (std::isalnum(c) != 0) letters += static_cast<char>(std::tolower(c));
  }
  return letters;
}

// MySQL tells the bytes by which it compares a text.
std::optional<Column> weights_of(db::Connection& connection, const std::string& collation,
                                 const db::Parameter& parameter, const Column& texts, size_t rows) {
  const size_t group = std::min<size_t>(std::bit_ceil(rows), 256);
  const std::string one = fmt::format("HEX(WEIGHT_STRING(RTRIM(CONVERT(? USING {}) COLLATE {})))",
                                      collation.substr(0, collation.find('_')), collation);
  Selection padded((rows + group - 1) / group * group, no_row);
  for (size_t row = 0; row < rows; ++row) padded[row] = row;
  const db::Statement statement{.sql = "SELECT " + join(std::vector(group, one), ", "),
                                .parameters = {parameter},
                                .rows_per_run = group,
                                .is_reused = true};
  db::Results results;
  if (attempt(connection, [&] { connection.run(statement, {padded.size(), {gather(texts, padded)}}, results); }))
    return std::nullopt;
  TextBuilder weights(rows);
  for (size_t row = 0; row < rows; ++row) {
    const auto [offset, size] = results.cells.spans.at(row);
    size == db::Cells::null ? weights.set_null(row)
                            : weights.set(row, std::string_view(results.cells.bytes->data() + offset, size));
  }
  return weights.finish();
}

Column forms_of(db::Connection& connection, const db::Target& target, const db::Condition& key, const Column& values,
                std::vector<bool>& is_unknown) {
  const size_t rows = is_unknown.size(), position = target.position(key.column);
  const db::ColumnInfo& column = target.table.columns[position];
  const Type type = values.type();
  if (type == Type::Integer || type == Type::Boolean || type == Type::Binary) return values;
  const db::Parameter parameter = target.parameter(key.value);
  const db::Product product = target.settings.product;
  const bool is_exact = target.facts.exact_text.contains(position) || column.storage == Storage::Binary;
  const auto collation = target.facts.type_names.find(position);
  if (type == Type::String && !is_exact && product == db::Product::MySql &&
      collation != target.facts.type_names.end()) {
    if (const auto weights = weights_of(connection, collation->second, parameter, values, rows)) return *weights;
  }
  TextBuilder forms(rows);
  for (size_t row = 0; row < rows; ++row) {
    if (values.is_null(row)) {
      forms.set_null(row);
      continue;
    }
    std::string text;
    parameter.append_text(text, values, row);
    const Form form = type == Type::String ? text_form(text, column, is_exact)
                      : is_temporal(type)  ? time_form(text, column)
                                           : number_form(Decimal::parse(text), column);
    is_unknown[row] = is_unknown[row] || !form;
    forms.set(row, form.value_or(""));
  }
  return forms.finish();
}

}  // namespace

Selection key_identities(db::Connection& connection, const db::Target& target, const db::Conditions& keys,
                         const Batch& values) {
  std::vector<bool> is_unknown(values.rows, keys.empty());
  const std::vector<Column> bound = bound_values(target, keys, values);
  std::vector<Column> forms;
  for (size_t i = 0; i < keys.size(); ++i) {
    forms.push_back(forms_of(connection, target, keys[i], bound[i], is_unknown));
    // For a null, and on MySQL for a zero, the database may store the key of a later row.
    if (!target.facts.generated.contains(target.position(keys[i].column))) continue;
    for (size_t row = 0; row < values.rows; ++row) {
      if (bound[i].is_null(row) || (bound[i].type() == Type::Integer && bound[i].view<int64_t>()[row] == 0))
        is_unknown[row] = true;
    }
  }
  KeyTable table;
  Selection numbers = table.insert(key_bytes(forms, values.rows), values.rows), first_rows;
  for (size_t row = 0; row < values.rows; ++row) {
    if (numbers[row] == first_rows.size()) first_rows.push_back(row);
    numbers[row] = is_unknown[row] ? no_row : matches_nothing(keys, bound, row) ? row : first_rows[numbers[row]];
  }
  return numbers;
}

}  // namespace samovar
