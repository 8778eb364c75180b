#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/text.hpp"
#include "kettle/branches.hpp"
#include "kettle/literal_field.hpp"

namespace samovar::kettle {
namespace {

struct Case {
  std::string value;
  StepName target;
  static void describe(OptionSet<Case>& set) {
    set.add("value", &Case::value).doc("Value to look for. Empty or blank matches null.");
    set.add("target", &Case::target).tag("target_step").required().doc("Step for its rows.");
  }
};

struct Options {
  InputField field;
  bool contains = false;
  Type type = no_type;
  std::string mask, decimal, group;
  std::vector<Case> cases;
  StepName fallback;
  static void describe(OptionSet<Options>& set) {
    set.add("field", &Options::field).tag("fieldname").required().doc("Field to look at.");
    set.add("contains", &Options::contains)
        .tag("use_contains")
        .doc("Takes the first value that the field's text contains.");
    set.add("type", &Options::type, type_names())
        .tag("case_value_type")
        .doc("Type to compare in. Unset is the field's.");
    set.add("mask", &Options::mask).tag("case_value_format").doc("Mask of the values.");
    set.add("decimal", &Options::decimal).tag("case_value_decimal").doc("Their decimal symbol.");
    set.add("group", &Options::group).tag("case_value_group").doc("Their symbol between groups of digits.");
    set.add("cases", &Options::cases)
        .tag("cases/case")
        .doc("A value that is listed twice sends its rows to both steps.");
    set.add("default", &Options::fallback).tag("default_target_step").doc("Step for the other rows. Unset drops them.");
  }
};

void bind(const Options& options, StepContext& step) {
  const Fields fields = step.fields();
  const Operand operand = require(fields, options.field);
  const Type type = options.contains ? Type::String : options.type == no_type ? operand.field.type : options.type;
  const Field as_written{
      options.field.text, type, {.mask = options.mask, .decimal = options.decimal, .group = options.group}};
  const Expr value = fields.as(type, operand);
  std::vector<Branch> branches;
  std::map<std::string, Expr> by_value;
  Expr is_matched = fn::boolean(false);
  for (const Case& option : options.cases) {
    const bool is_blank = trimmed(option.value).empty();
    Expr& condition = by_value[is_blank ? "" : option.value];
    if (!condition) {
      const Expr wanted = constant(at_place(option.target.place, [&] {
        return literal_value(as_written, is_blank ? "" : option.value, step.settings());
      }));
      condition = options.contains && !is_blank
                      ? fn::both(fn::is_false(is_matched), fn::contains(value, wanted))
                      : fn::compare_as_sorted(fn::Relation::Equal, value, wanted, {}, step.settings());
      is_matched = fn::either(is_matched, condition);
    }
    branches.push_back({option.target, condition});
  }
  if (!options.fallback.empty()) branches.push_back({options.fallback, fn::is_false(is_matched)});
  emit_branches(step, branches);
}

const Step registration = define_step("SwitchCase", bind).stateless().doc("Routes rows by the value of a field.");

}  // namespace
}  // namespace samovar::kettle
