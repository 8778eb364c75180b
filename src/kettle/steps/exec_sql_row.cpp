#include "data/column_builder.hpp"
#include "kettle/script_options.hpp"

namespace samovar::kettle {
namespace {

struct Options : ScriptOptions {
  InputField field;
  std::string commit;
  bool is_file = false, is_one_statement = true;

  static void describe(OptionSet<Options>& set) {
    ScriptOptions::describe(set);
    set.add("field", &Options::field).tag("sql_field").required().doc("Field that holds the SQL.");
    set.add("from_file", &Options::is_file).tag("sqlFromfile").doc("The field holds the name of a file of SQL.");
    set.add("single_statement", &Options::is_one_statement)
        .tag("sendOneStatement")
        .doc("Sends the text whole, without splitting it at semicolons.");
    set.add("commit", &Options::commit).doc("After a failure, whole blocks of this many rows stay. 0 is as 1.");
  }
};

Expr file_text(const Expr& name, RunContext& run) {
  return call("read_script", Type::String, Purity::Volatile, {name},
              [&run](std::span<const Column> names, size_t rows, RowErrors& errors) {
                TextBuilder scripts(rows);
                for (size_t row = 0; row < rows; ++row) {
                  try {
                    scripts.set(row,
                                read_script(run.files, std::string(names[0].view<Text>()[row].view()), run.values));
                  } catch (const Error& error) {
                    errors.add(row, error.message);
                    scripts.set_null(row);
                  }
                }
                return scripts.finish();
              });
}

void bind(const Options& options, StepContext& step) {
  WritingStep writer = writing_step(step, options, {}, options.commit);
  writer.wants_prompt_commits = false;
  const Fields fields = step.fields();
  Operand sql = as_text(fields, require(fields, options.field));
  if (options.is_file) sql.value = for_field(sql.field.name, file_text(sql.value, step.run()));
  writer.values.add(sql);
  step.emit(script_for_each_row(
      step, writer, {.is_one_statement = options.is_one_statement, .counts = options.counts(step.settings())}));
}

const Step registration =
    define_step("ExecSQLRow", bind).rejects("ExecSQLRow001").doc("Runs the SQL that a field holds.");

}  // namespace
}  // namespace samovar::kettle
