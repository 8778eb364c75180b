#include "data/column_builder.hpp"
#include "data/white_space.hpp"
#include "expr/convert.hpp"
#include "kettle/literal_field.hpp"
#include "kettle/step.hpp"
#include "operators/generate.hpp"

namespace samovar::kettle {
namespace {

struct Line {
  std::vector<std::string> cells;

  static void describe(OptionSet<Line>& set) {
    set.add("cells", &Line::cells).tag("item").doc("One value for each field. Empty gives null.");
  }
};

struct Options {
  std::vector<LiteralField> fields;
  std::vector<Line> lines;

  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::fields).tag("fields/field").doc("The fields.");
    set.add("lines", &Options::lines).tag("data/line").doc("The rows.");
  }
};

// A cell of only white space is the empty string.
Column cells_at(const std::vector<Line>& lines, size_t position, bool empty_is_null) {
  TextBuilder cells(lines.size());
  for (size_t row = 0; row < lines.size(); ++row) {
    const std::string_view cell = position < lines[row].cells.size() ? lines[row].cells[position] : std::string_view();
    if (cell.empty() && empty_is_null) {
      cells.set_null(row);
    } else {
      cells.set(row, without_white_space(cell, Trim::Both).empty() ? std::string_view("") : cell);
    }
  }
  return cells.finish();
}

Column converted(const Field& field, const Batch& cells, const ValueSettings& settings) {
  const Expr text = column_at(Schema({{field.name}}), 0);
  RowErrors errors;
  Column values = Evaluation(cells, errors)(convert(text, field.type, field.format, settings));
  if (errors.empty()) return values;
  const RowError& first = errors.all().front();
  throw invalid("row {}: field \"{}\": {}", first.row + 1, field.name, first.message);
}

void bind(const Options& options, StepContext& step) {
  Schema schema;
  Batch rows{.rows = options.lines.size()};
  for (size_t position = 0; position < options.fields.size(); ++position) {
    const LiteralField& option = options.fields[position];
    if (option.name.empty()) continue;
    const Field& field = schema[schema.append(option.field())];
    const bool empty_is_null = step.settings().empty_is_null || field.type != Type::String;
    const Batch cells{rows.rows, {cells_at(options.lines, position, empty_is_null)}};
    rows.columns.push_back(option.is_empty_string ? empty_string_value(field.type)
                                                  : converted(field, cells, step.settings()));
  }
  step.emit(fixed_rows(step, std::move(schema), std::move(rows)));
}

const Step registration = define_step("DataGrid", bind).doc("Emits a table that is typed into the document.");

}  // namespace
}  // namespace samovar::kettle
