#include "kettle/field_options.hpp"
#include "kettle/javascript/script_stage.hpp"
#include "kettle/new_field.hpp"

namespace samovar::kettle {
namespace {

struct Result {
  InputField variable, rename;
  Type type = no_type;
  int length = -1, precision = -1;
  bool replaces = false;
  static void describe(OptionSet<Result>& set) {
    set.add("variable", &Result::variable).tag("name").required().doc("Variable of the script to read after each row.");
    set.add("rename", &Result::rename).doc("Name of the field, if not the variable's.");
    set.add("type", &Result::type, type_names()).doc("Type of the field.");
    set.add("length", &Result::length).doc("Length of the field.");
    set.add("precision", &Result::precision).doc("Precision of the field.");
    set.add("replaces", &Result::replaces)
        .tag("replace")
        .doc("Replace the input field of either name instead of adding one.");
  }
};

struct Options {
  std::vector<ScriptTab> tabs;
  std::string only_script;
  bool is_compatible = true;
  std::vector<Result> results;
  static void describe(OptionSet<Options>& set) {
    set.add("scripts", &Options::tabs).tag("jsScripts/jsScript").doc("Of several with one role, the last counts.");
    set.add("script", &Options::only_script).doc("The only script, as old versions saved it.");
    set.add("compatible", &Options::is_compatible).doc("Fields are Value objects, with methods such as getString().");
    set.add("fields", &Options::results).tag("fields/field").doc("What the step takes from the script.");
  }
};

void bind(const Options& options, StepContext& step) {
  const Schema& input = step.input().schema;
  StepScripts scripts{.tabs = options.tabs, .is_compatible = options.is_compatible, .output = input};
  if (!options.only_script.empty()) scripts.tabs = {{ScriptTab::Role::Transform, "ScriptValue", options.only_script}};
  for (const Result& result : options.results) {
    if (result.type == no_type) throw invalid("the field \"{}\" has no type", result.variable.text);
    const InputField& name = result.rename.empty() ? result.variable : result.rename;
    const ColumnIndex column = result.replaces
                                   ? require(input, input.find(result.variable.text) ? result.variable : name)
                                   : scripts.output.append(new_field(name.text, result.type, step.settings()));
    Field& field = scripts.output[column];
    field.type = result.type;
    field.format.length = result.length;
    field.format.precision = result.precision;
    scripts.outputs.push_back({result.variable.text, column});
  }
  step.emit(run_scripts(step, scripts));
}

const Step registration = define_step("ScriptValueMod", bind)
                              .also("ScriptValue")
                              .rejects("SCR-001")
                              .doc("Runs JavaScript for each row. See [JavaScript](javascript.md).");

}  // namespace
}  // namespace samovar::kettle
