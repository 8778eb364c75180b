#include "kettle/new_field.hpp"
#include "kettle/one_row.hpp"
#include "kettle/system_facts.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

struct InfoField {
  std::string name, fact;

  static void describe(OptionSet<InfoField>& set) {
    set.add("name", &InfoField::name).required().doc("Name of the field.");
    set.add("type", &InfoField::fact)
        .required()
        .doc(
            "What it holds, such as `system date (fixed)`, `yesterday start`, `last month end`, `transformation name`, "
            "`command line argument 1`, `Hostname` or `previous result nr rows`. All of Kettle's names are known.");
  }
};

struct Options {
  std::vector<InfoField> fields;

  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::fields).tag("fields/field").doc("The fields to add.");
  }
};

void bind(const Options& options, StepContext& step) {
  const Stream input = input_or_one_row(step);
  Fields fields = step.fields(input);
  for (const InfoField& option : options.fields) {
    const Expr value = system_fact(option.fact, step);
    fields.append(
        value->type == Type::Integer ? count_field(option.name, step.settings()) : Field{option.name, value->type},
        value);
  }
  step.emit(project(step, input, fields));
}

const Step registration =
    define_step("SystemInfo", bind)
        .doc("Adds dates, arguments and facts about the run. Without an input hop it emits one row.");

}  // namespace
}  // namespace samovar::kettle
