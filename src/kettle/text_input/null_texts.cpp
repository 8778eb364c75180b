#include "kettle/text_input/null_texts.hpp"

#include "base/strings.hpp"
#include "base/vectorised.hpp"
#include "data/column_builder.hpp"

namespace samovar::kettle {
namespace {

bool resembles(std::string_view text, std::string_view null_if) {
  if (text.size() < null_if.size() || text.find_first_not_of(' ', null_if.size()) != std::string_view::npos)
    return false;
  return null_if.empty() || equals_ignoring_case(text.substr(0, null_if.size()), null_if);
}

bool any_starts_with_blank(const ColumnView<Text>& texts, size_t rows) {
  return vectorised([values = texts.values, rows = texts.value_mask == 0 ? 1 : rows] {
    size_t count = 0;
    for (size_t row = 0; row < rows; ++row) count += (values[row].head() >> 32 & 0xFF) == ' ' ? 1 : 0;
    return count > 0;
  });
}

}  // namespace

Expr with_null_texts(const Expr& text, const Field& field, NullTexts texts, const ValueSettings& settings) {
  const bool is_string = field.type == Type::String, has_no_nulls = is_string && !settings.empty_is_null;
  const bool changes_only_blanks = texts.null_if.empty() && texts.if_null.empty() && !has_no_nulls;
  if (changes_only_blanks && field.format.trim != Trim::None && field.type != Type::Binary) return text;
  const auto kernel = [=, texts = std::move(texts)](std::span<const Column> arguments, size_t rows,
                                                    RowErrors& /*errors*/) {
    const ColumnView<Text> input = arguments[0].view<Text>();
    if (changes_only_blanks && !any_starts_with_blank(input, rows)) return arguments[0];
    TextBuilder out(rows);
    out.keep(arguments[0].heap());
    for (size_t row = 0; row < rows; ++row) {
      const std::string_view value = input[row].view();
      const bool is_null = texts.keeps_empty ? input.is_null(row) : value.empty() || value == texts.null_if;
      if (!is_null && !value.empty() && !resembles(value, texts.null_if)) {
        out.set(row, input[row]);
      } else if (!texts.if_null.empty() && !resembles(texts.if_null, texts.null_if)) {
        out.set(row, texts.if_null);
      } else if (has_no_nulls || (is_string && (!is_null || !texts.if_null.empty()))) {
        out.set(row, Text());
      } else {
        out.set_null(row);
      }
    }
    return out.finish();
  };
  return call("null_texts", Type::String, Purity::Total, {text}, kernel);
}

}  // namespace samovar::kettle
