#include "base/strings.hpp"
#include "data/column_builder.hpp"
#include "document/xml.hpp"
#include "kettle/opening_script.hpp"
#include "kettle/script_options.hpp"
#include "operators/generate.hpp"

namespace samovar::kettle {
namespace {

struct Argument {
  InputField field;

  static void describe(OptionSet<Argument>& set) {
    set.add("field", &Argument::field).tag("name").doc("Field for the next ?.");
  }
};

struct Options : ScriptOptions {
  std::string sql;
  bool for_each_row = false, is_one_statement = false, replaces_variables = false, quotes = false, binds = false;
  std::vector<Argument> arguments;

  static void describe(OptionSet<Options>& set) {
    ScriptOptions::describe(set);
    set.add("sql", &Options::sql).doc("Statements, with semicolons between them.");
    set.add("execute_each_row", &Options::for_each_row)
        .doc("Runs for each row. Otherwise it runs once, before any step starts.");
    set.add("single_statement", &Options::is_one_statement)
        .doc("Sends the text whole, without splitting it at semicolons.");
    set.add("replace_variables", &Options::replaces_variables).doc("Replaces the variables in the text.");
    set.add("arguments", &Options::arguments).tag("arguments/argument").doc("The fields for the question marks.");
    set.add("bind", &Options::binds)
        .tag("set_params")
        .doc("Binds the arguments. Otherwise their text is pasted in, and so runs as SQL.");
    set.add("quote_strings", &Options::quotes)
        .tag("quoteString")
        .doc("Quotes and escapes the strings that are pasted in.");
  }

  std::string text(const Variables& variables, const Link& link) const {
    std::string script = replaces_variables ? variables.expand(sql) : sql;
    require_variables_set(script, link.settings(), replaces_variables);
    return script;
  }
};

// Every question mark counts, also one between quotes.
Expr pasted(const std::string& sql, const Options& options, const Fields& fields, const db::Settings& settings) {
  const std::vector<std::string> parts = split(sql, "?");
  if (parts.size() > options.arguments.size() + 1)
    throw invalid("the SQL has {} ? for {} arguments", parts.size() - 1, options.arguments.size());
  std::vector<Expr> texts;
  std::vector<bool> is_quoted;
  for (size_t i = 0; i + 1 < parts.size(); ++i) {
    const Operand operand = require(fields, options.arguments[i].field);
    texts.push_back(fields.as(Type::String, operand));
    is_quoted.push_back(options.quotes && operand.field.type == Type::String);
  }
  const auto kernel = [parts, is_quoted, settings](std::span<const Column> columns, size_t rows,
                                                   RowErrors& /*errors*/) {
    TextBuilder scripts(rows);
    for (size_t row = 0; row < rows; ++row) {
      std::string script = parts.front();
      for (size_t i = 0; i < columns.size(); ++i) {
        const std::string text(columns[i].view<Text>()[row].view());
        script += !is_quoted[i] ? text : columns[i].is_null(row) ? "NULL" : string_literal(settings, text);
        script += parts[i + 1];
      }
      scripts.set(row, script);
    }
    return scripts.finish();
  };
  return call("paste", Type::String, Purity::Total, std::move(texts), kernel);
}

void bind(const Options& options, StepContext& step) {
  Script script{.is_one_statement = options.is_one_statement, .counts = options.counts(step.settings())};
  if (!options.for_each_row) {
    const Link link = link_to(step, options);
    options.text(step.variables(), link);
    const db::ScriptCounts& done = link.databases.opening_scripts[{&step.transformation(), step.name()}];
    Schema schema;
    Batch row{1};
    for (const auto& [field, member] : script.counts) {
      schema.append(field);
      row.columns.push_back(constant_column(done.*member));
    }
    return step.emit(fixed_rows(step, std::move(schema), std::move(row)));
  }
  WritingStep writer = writing_step(step, options, {}, "");
  writer.wants_prompt_commits = false;
  const Fields fields = step.fields();
  const std::string sql = options.text(step.variables(), writer.link);
  if (options.binds || sql.find('?') == std::string::npos) {
    script.sql = sql;
    for (const Argument& argument : options.binds ? options.arguments : std::vector<Argument>())
      writer.values.append(require(fields, argument.field));
  } else {
    writer.values.append({{"SQL"}, pasted(sql, options, fields, writer.link.settings())});
  }
  step.emit(script_for_each_row(step, writer, std::move(script)));
}

const Step registration = define_step("ExecSQL", bind).rejects("ExecSQL001").doc("Runs SQL once, or for each row.");

}  // namespace

void run_opening_script(const XmlElement& step, DocumentRun& run, RunContext& context, const Variables& variables) {
  if (!equals_ignoring_case(step.text_at("type"), "ExecSQL")) return;
  const auto options = load_options<Options>(step, {[&](std::string_view text) { return variables.expand(text); }});
  if (options.for_each_row) return;
  const Link link = link_to(run, context, variables, options.connection);
  // What it sets in its session is not for other steps.
  const db::Database& database = link.database();
  const auto session =
      database.is_transactional() ? database.shared_session() : database.shared_session()->split(false);
  link.databases.opening_scripts[{&run, step.text_at("name")}] =
      run_script(*link.turn(*session), options.text(variables, link), options.is_one_statement);
}

}  // namespace samovar::kettle
