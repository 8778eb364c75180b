#include <cmath>

#include "data/java_double.hpp"
#include "expr/functions/compare.hpp"
#include "expr/lift.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {
namespace {

struct Rule {
  std::string lower, upper, value;

  static void describe(OptionSet<Rule>& set) {
    set.add("lower_bound", &Rule::lower).doc("The least number in the range. Empty is no bound.");
    set.add("upper_bound", &Rule::upper).doc("The first number past it. Empty is no bound.");
    set.add("value", &Rule::value).doc("The name of the range.");
  }
};

struct Options {
  InputField field;
  std::string result, fallback;
  std::vector<Rule> rules;

  static void describe(OptionSet<Options>& set) {
    set.add("inputField", &Options::field).required().doc("The field with the number.");
    set.add("outputField", &Options::result).required().doc("New field for the names of its ranges, joined by commas.");
    set.add("fallBackValue", &Options::fallback).doc("The result for null, and outside every range.");
    set.add("rules", &Options::rules).tag("rules/rule").doc("The ranges.");
  }
};

double bound(const std::string& text, double open) {
  if (const std::optional<double> value = text.empty() ? open : parse_java_double(text); value && !std::isnan(*value)) {
    return *value;
  }
  throw invalid("the bound {} is not a number", shown(text));
}

// `edges` has the lower and upper bound of each rule. Row n is for the numbers that have n of `sorted` at or below
// them.
Column names_by_interval(const Options& options, const std::vector<double>& edges, const std::vector<double>& sorted) {
  TextBuilder table(sorted.size() + 1);
  for (size_t row = 0; row <= sorted.size(); ++row) {
    std::vector<std::string> names;
    for (size_t i = 0; row > 0 && i < options.rules.size(); ++i) {
      const bool holds = sorted[row - 1] >= edges[2 * i] && sorted[row - 1] < edges[(2 * i) + 1];
      if (holds && !options.rules[i].value.empty()) names.push_back(options.rules[i].value);
    }
    const std::string text = names.empty() ? options.fallback : join(names, ",");
    text.empty() ? table.set_null(row) : table.set(row, text);
  }
  return table.finish();
}

void bind(const Options& options, StepContext& step) {
  std::vector<double> edges;
  for (const Rule& rule : options.rules)
    edges.insert(edges.end(), {bound(rule.lower, -HUGE_VAL), bound(rule.upper, HUGE_VAL)});
  std::vector<double> sorted = edges;
  std::ranges::sort(sorted);
  const auto interval_of = [sorted](std::optional<double> number) -> int64_t {
    return number && !std::isnan(*number) ? std::ranges::upper_bound(sorted, *number) - sorted.begin() : 0;
  };
  Fields fields = step.fields();
  const Expr interval =
      lift("interval", Purity::Total, interval_of, fields.as(Type::Number, require(fields, options.field)));
  fields.append({options.result, Type::String, {.length = 255}},
                fn::value_at(interval, names_by_interval(options, edges, sorted)));
  step.emit(fields);
}

const Step registration = define_step("NumberRange", bind)
                              .stateless()
                              .rejects_without_field("NumberRange001")
                              .doc("Names the ranges in which a number lies.");

}  // namespace
}  // namespace samovar::kettle
