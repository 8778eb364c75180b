#include "kettle/java/expression.hpp"

#include "connect/java/jvm.hpp"
#include "kettle/expression_fields.hpp"

namespace samovar::kettle {
namespace {

Expr on_jvm(const std::string& source, Type type, const Fields& fields, const StepContext& step) {
  const java::Classes classes(java::settings_of(step.variables(), step.settings()));
  std::vector<std::string> names;
  std::vector<java::Object> types;
  std::vector<Expr> arguments;
  for (ColumnIndex index = 0; index < fields.size(); ++index) {
    const Field& field = fields.schema()[index];
    if (source.find(field.name) == std::string::npos) continue;
    names.push_back(field.name);
    types.emplace_back(static_cast<int>(field.type));
    arguments.push_back(fields[index].value);
  }
  const java::Object code = classes.make("samovar.kettle.Expression", {source, names, types, static_cast<int>(type)});
  const auto kernel = [code, &run = step.run()](std::span<const Column> columns, size_t rows, RowErrors& errors) {
    const java::StopWhen stop(run.cancelled);
    const Batch results = code.call("evaluate", {Batch{rows, {columns.begin(), columns.end()}}}).batch();
    const ColumnView<Text> problems = results.columns[1].view<Text>();
    for (size_t row = 0; row < rows; ++row) {
      if (!problems.is_null(row)) errors.add(row, std::string(problems[row].view()));
    }
    return results.columns[0];
  };
  return call("on_the_jvm", type, Purity::Volatile, std::move(arguments), kernel);
}

}  // namespace

Expr natively_or_on_jvm(const std::string& source, Type type, const Fields& fields, const StepContext& step,
                        const std::function<Expr(const java::Value&)>& finish) {
  std::optional<java::Value> value;
  try {
    value = compile_java(source, fields, step.settings());
  } catch (const Error& refusal) {
    try {
      return on_jvm(source, type, fields, step);
    } catch (Error& error) {
      // For a mistake, the native compiler has the better words.
      if (refusal.kind == ErrorKind::Invalid) throw Error(refusal);
      if (dynamic_cast<java::Exception*>(&error) == nullptr) {
        error.message = fmt::format("{} without a JVM: {}", refusal.message, error.message);
      }
      throw;
    }
  }
  return finish(*value);
}

}  // namespace samovar::kettle
