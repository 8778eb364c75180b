#include "data/column_builder.hpp"
#include "expr/convert.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/utf16.hpp"
#include "kettle/operand_text.hpp"

namespace samovar::kettle {
namespace {

struct Mapping {
  std::string from, to;
  static void describe(OptionSet<Mapping>& set) {
    set.add("from", &Mapping::from).tag("source_value").doc("Value to look for. Empty matches null.");
    set.add("to", &Mapping::to).tag("target_value").doc("Its replacement. Empty gives null.");
  }
};

struct Options {
  InputField field;
  std::string target, fallback;
  std::vector<Mapping> mappings;
  static void describe(OptionSet<Options>& set) {
    set.add("field", &Options::field).tag("field_to_use").required().doc("Field to map.");
    set.add("target", &Options::target).tag("target_field").doc("New field for the result. Unset maps in place.");
    set.add("fallback", &Options::fallback)
        .tag("non_match_default")
        .doc("Result for a value, but not a null, that is not listed.");
    set.add("mappings", &Options::mappings).tag("fields/field").doc("Of two with one value, the last wins.");
  }
};

void bind(const Options& options, StepContext& step) {
  if (std::ranges::count(options.mappings, "", &Mapping::from) > 1)
    throw invalid("only one mapping may be from the empty value");
  // The mappings from last to first, then null if it is not among them, then all else.
  std::vector<Mapping> lines(options.mappings.rbegin(), options.mappings.rend());
  lines.insert(lines.end(), {{}, {.to = options.fallback}});
  std::vector<std::string> keys;
  TextBuilder results(lines.size());
  ColumnBuilder<bool> changes(lines.size());
  int longest = -1;
  for (size_t i = 0; i < lines.size(); ++i) {
    const auto& [from, to] = lines[i];
    if (i + 1 < lines.size()) keys.push_back(from);
    changes.set(i, !from.empty() || !to.empty());
    to.empty() ? results.set_null(i) : results.set(i, to);
    if (!to.empty()) longest = std::max<int>(longest, fn::utf16_length(to));
  }

  Fields fields = step.fields();
  const ColumnIndex source = require(fields.schema(), options.field);
  const auto [field, value] = fields[source];
  const Expr line = fn::position_in(text_for_matching(fields[source], step.settings()), keys);
  const Expr result = fn::value_at(line, results.finish());
  if (options.target.empty()) {
    const Expr converted = convert(result, field.type, {}, step.settings());
    fields.replace(source, field, choose(fn::value_at(line, changes.finish()), converted, value));
  } else {
    fields.append({options.target, Type::String, {.length = longest}}, result);
  }
  step.emit(fields);
}

const Step registration =
    define_step("ValueMapper", bind).stateless().doc("Replaces a field's values from a fixed table.");

}  // namespace
}  // namespace samovar::kettle
