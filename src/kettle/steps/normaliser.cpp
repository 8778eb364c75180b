#include "expr/functions/utf16.hpp"
#include "kettle/step.hpp"
#include "operators/pivot.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

struct Line {
  InputField field;
  std::string kind, target;

  static void describe(OptionSet<Line>& set) {
    set.add("name", &Line::field).required().doc("A field that is removed.");
    set.add("value", &Line::kind).required().doc("The type field's value in the row that gets this field's value.");
    set.add("norm", &Line::target).required().doc("The new field that gets it, in the type of its first source.");
  }
};

struct Options {
  std::string kind_field;
  std::vector<Line> lines;

  static void describe(OptionSet<Options>& set) {
    set.add("typefield", &Options::kind_field).required().doc("New field that tells the rows of one input row apart.");
    set.add("fields", &Options::lines).tag("fields/field").doc("Which field goes where.");
  }
};

std::vector<std::string> distinct(const std::vector<Line>& lines, std::string Line::* member) {
  std::vector<std::string> values;
  for (const Line& line : lines) {
    if (std::ranges::count(values, line.*member) == 0) values.push_back(line.*member);
  }
  return values;
}

Unpivoted kind_column(const std::string& name, const std::vector<std::string>& kinds) {
  Unpivoted column{{name, Type::String, {.length = 0}}};
  for (const std::string& kind : kinds) {
    column.field.format.length = std::max(column.field.format.length, static_cast<int>(fn::utf16_length(kind)));
    column.values.push_back(constant_text_of(kind));
  }
  return column;
}

Unpivoted target_column(const std::string& name, const std::vector<std::string>& kinds, const std::vector<Line>& lines,
                        const Fields& input) {
  Field field = require(input, std::ranges::find(lines, name, &Line::target)->field).field;
  field.name = name;
  const Expr missing = null_of(field.type);
  std::vector<Expr> values(kinds.size(), missing);
  for (const Line& line : lines) {
    if (line.target != name) continue;
    Expr& value = values[std::ranges::find(kinds, line.kind) - kinds.begin()];
    if (value != missing) {
      throw invalid("two fields go to {} for the type {}", shown(name), shown(line.kind)).at(line.field.place);
    }
    value = input.as(field.type, require(input, line.field));
  }
  return {std::move(field), std::move(values)};
}

void bind(const Options& options, StepContext& step) {
  const Fields input = step.fields();
  const std::vector<std::string> kinds = distinct(options.lines, &Line::kind);
  std::vector<Unpivoted> columns{kind_column(options.kind_field, kinds)};
  for (const std::string& name : distinct(options.lines, &Line::target)) {
    columns.push_back(target_column(name, kinds, options.lines, input));
  }
  const Stream rows = unpivot(step, step.input(), columns);
  ColumnSet is_source(rows.schema.size());
  for (const Line& line : options.lines) is_source[require(input.schema(), line.field)] = true;
  std::vector<ColumnIndex> kept;
  for (ColumnIndex i = 0; i < is_source.size(); ++i) {
    if (!is_source[i]) kept.push_back(i);
  }
  Fields fields = step.fields(rows);
  fields.select(kept);
  step.emit(project(step, rows, fields));
}

const Step registration = define_step("Normaliser", bind).stateless().doc("Turns columns into rows.");

}  // namespace
}  // namespace samovar::kettle
