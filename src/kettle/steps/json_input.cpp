#include "data/column_builder.hpp"
#include "data/white_space.hpp"
#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "formats/json/reader.hpp"
#include "kettle/document_rows.hpp"

namespace samovar::kettle {
namespace {

struct JsonField : ReadField {
  std::string path;
  bool repeats = true;
  static void describe(OptionSet<JsonField>& set) {
    ReadField::describe(set);
    set.add("path", &JsonField::path).required().doc("JSONPath of its values.");
    set.add("repeat", &JsonField::repeats).doc("A null becomes the value of the row before.");
  }
};

struct Options : DocumentSource {
  bool removes_source = false, ignores_missing = false, absent_is_null = true;
  std::vector<JsonField> fields;
  static void describe(OptionSet<Options>& set) {
    DocumentSource::describe(set);
    set.add("valueField", &Options::field).doc("Field with the JSON text, the file's name or the URL.");
    set.add("removeSourceField", &Options::removes_source).doc("Leaves that field out of the output.");
    set.add("ignoreMissingPath", &Options::ignores_missing)
        .doc("A path that finds no value in a document is no error.");
    set.add("defaultPathLeafToNull", &Options::absent_is_null)
        .doc("A missing last key counts as a null, and so keeps its row.");
    set.add("fields", &Options::fields).tag("fields/field").doc("The fields to read.");
  }
};

// Kettle takes a text of only white space for an empty one.
Expr blank_as_empty(const Expr& text) {
  return call("blank_as_empty", Type::String, Purity::Total, {text},
              [](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
                const ColumnView<Text> values = arguments[0].view<Text>();
                const auto is_blank = [&](size_t row) {
                  const std::string_view value = values[row].view();
                  return !value.empty() && may_be_white_space(value.front()) &&
                         without_white_space(value, Trim::Left).empty();
                };
                size_t first = 0;
                while (first < rows && !is_blank(first)) ++first;
                if (first == rows) return arguments[0];
                Selection kept(rows);
                for (RowIndex row = 0; row < rows; ++row) kept[row] = is_blank(row) ? no_row : row;
                return gather_either(arguments[0], kept, constant_text(""), Selection(rows, 0));
              });
}

// A row has one of the two at most, and mostly the first.
Expr either_of(const Expr& number, const Expr& from_text) {
  return call("either", number->type, Purity::Total, {number, from_text},
              [](std::span<const Column> both, size_t rows, RowErrors& /*errors*/) {
                if (both[1].is_constant() && both[1].is_null(0)) return both[0];
                Selection numbers(rows), texts(rows);
                for (RowIndex row = 0; row < rows; ++row) {
                  texts[row] = row;
                  numbers[row] = both[0].is_null(row) ? no_row : row;
                }
                return gather_either(both[0], numbers, both[1], texts);
              });
}

void bind(const Options& options, StepContext& step) {
  std::vector<json::PathField> paths;
  paths.reserve(options.fields.size());
  for (const JsonField& field : options.fields) {
    // Not expand(), which would take $[0] for a byte.
    const std::string path =
        step.variables().substitute(step.variables().substitute(field.path, "%%", "%%"), "${", "}");
    require_no_variables(path);
    paths.push_back({path, is_numeric(field.type)});
  }
  json::Table table = at_place({.option = "fields"},
                               [&] { return json::Table(paths, {options.absent_is_null, !options.ignores_missing}); });
  DocumentRows rows(step, options,
                    json::document_format(std::move(table), {step.run().memory.limit(), step.has_error_hop()}),
                    DocumentRows::Rejects::InputRows);
  if (options.removes_source) rows.remove_source_field();
  ColumnIndex next = 0;
  for (const JsonField& declared : options.fields) {
    const Field field = declared.field();
    Expr value = rows.read(field, trim(blank_as_empty(rows.column(next++)), field.format.trim));
    if (is_numeric(field.type)) value = either_of(rows.read(plain_number(field.type), rows.column(next++)), value);
    if (field.type == Type::String && !step.settings().empty_is_null) value = fn::if_null(value, constant_text_of(""));
    rows.add(field, value, declared.repeats);
  }
  rows.emit();
}

const Step registration =
    define_step("JsonInput", bind).rejects("JsonInput001").doc("Reads JSON and JSON Lines with JSONPath.");

}  // namespace
}  // namespace samovar::kettle
