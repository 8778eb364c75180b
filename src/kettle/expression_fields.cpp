#include "kettle/expression_fields.hpp"

#include "expr/java/parser.hpp"
#include "kettle/new_field.hpp"

namespace samovar::kettle {

void ExpressionLine::describe(OptionSet<ExpressionLine>& set) {
  set.add("name", &ExpressionLine::name).tag("field_name").required().doc("Name of the new field.");
  set.add("expression", &ExpressionLine::source).tag("formula_string").required().doc("What to compute.");
  set.add("type", &ExpressionLine::type, type_names()).tag("value_type").doc("Type of the result.");
  set.add("length", &ExpressionLine::length).tag("value_length").doc("Its length.");
  set.add("precision", &ExpressionLine::precision)
      .tag("value_precision")
      .doc("Its number of decimals. It rounds nothing here.");
  set.add("replace", &ExpressionLine::replaced)
      .tag("replace_field")
      .doc("Field that takes the result, in its own type, instead of a new one.");
}

void ExpressionOptions::describe(OptionSet<ExpressionOptions>& set) {
  set.add("expressions", &ExpressionOptions::lines).tag("formula").doc("The results. Each may use those before it.");
}

void emit_expressions(const ExpressionOptions& options, StepContext& step,
                      const std::function<Expr(const ExpressionLine&, const Fields&, const Field& target)>& compile) {
  Fields fields = step.fields();
  for (const ExpressionLine& line : options.lines) {
    const bool is_new = line.replaced.empty();
    if (is_new && line.type == no_type) throw invalid("the field {} needs a type", shown(line.name));
    Field field = is_new ? new_field(line.name, line.type, step.settings()) : require(fields, line.replaced).field;
    field.format.length = line.length;
    field.format.precision = line.precision;
    Expr value;
    try {
      value = for_field(field.name, compile(line, fields, field));
    } catch (Error& error) {
      error.message = fmt::format("the expression for {}: {}", shown(line.name), error.message);
      throw;
    }
    if (is_new) {
      fields.append(field, value);
    } else {
      fields.replace(require(fields.schema(), line.replaced), field, value);
    }
  }
  step.emit(fields);
}

java::Value compile_java(std::string_view source, const Fields& fields, const ValueSettings& settings) {
  const std::vector<std::string> names = fields.schema().names();
  const auto find = [&](std::string_view name) -> std::optional<java::Value> {
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt : std::optional(java::boxed(fields[found - names.begin()].value));
  };
  return java::compile(source, {settings, find, names});
}

}  // namespace samovar::kettle
