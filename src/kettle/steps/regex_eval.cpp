#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/patterns.hpp"
#include "expr/functions/text.hpp"
#include "kettle/read_row.hpp"
#include "kettle/text_input/null_texts.hpp"

namespace samovar::kettle {
namespace {

struct Capture : ReadField {
  std::string null_if, if_null;
  static void describe(OptionSet<Capture>& set) {
    ReadField::describe(set);
    set.add("trimtype", &Capture::trim, trim_names()).lenient().doc("The same as trim_type, as this step saves it.");
    set.add("nullif", &Capture::null_if).doc("Text that means null.");
    set.add("ifnull", &Capture::if_null).doc("Text to take when the group is empty or the field does not match.");
  }
};

struct Options {
  InputField field;
  std::string pattern, result;
  bool uses_variables = false, captures = false, replaces = false, is_canonical = false;
  bool ignores_case = false, has_comments = false, dot_is_all = false, is_multiline = false, is_unicode = false,
       is_unix = false;
  std::vector<Capture> groups;
  static void describe(OptionSet<Options>& set) {
    set.add("field", &Options::field).tag("matcher").required().doc("Field to match.");
    set.add("pattern", &Options::pattern).tag("script").doc("Regular expression that the whole value must match.");
    set.add("use_variables", &Options::uses_variables).tag("usevar").doc("Replaces variables in the pattern.");
    set.add("result", &Options::result)
        .tag("resultfieldname")
        .variables()
        .doc("Boolean field for whether it matches. Null does not.");
    set.add("capture", &Options::captures).tag("allowcapturegroups").doc("Makes a field of each group.");
    set.add("replace", &Options::replaces)
        .tag("replacefields")
        .doc("Results replace fields of their names. Such a field keeps its value where its group does not match.");
    set.add("canonical", &Options::is_canonical)
        .tag("canoneq")
        .doc("Composes letters and accents (NFC) in the pattern and the value first.");
    set.add("ignore_case", &Options::ignores_case).tag("caseinsensitive").doc("The flag `(?i)`.");
    set.add("comments", &Options::has_comments).tag("comment").doc("The flag `(?x)`.");
    set.add("dot_all", &Options::dot_is_all).tag("dotall").doc("The flag `(?s)`.");
    set.add("multiline", &Options::is_multiline).doc("The flag `(?m)`.");
    set.add("unicode", &Options::is_unicode).doc("The flag `(?u)`.");
    set.add("unix_lines", &Options::is_unix).tag("unix").doc("The flag `(?d)`.");
    set.add("fields", &Options::groups).tag("fields/field").doc("One field for each group, in order.");
  }
};

std::string pattern_of(const Options& options, const StepContext& step) {
  std::string pattern;
  for (const auto& [is_set, flag] : {std::pair(options.ignores_case, 'i'),
                                     {options.has_comments, 'x'},
                                     {options.dot_is_all, 's'},
                                     {options.is_multiline, 'm'},
                                     {options.is_unicode, 'u'},
                                     {options.is_unix, 'd'}}) {
    if (is_set) pattern += fmt::format("(?{})", flag);
  }
  const std::string text = options.uses_variables ? step.expand(options.pattern) : options.pattern;
  if (!options.is_canonical) return pattern + text;
  fn::compose(pattern, text);
  return pattern;
}

void bind(const Options& options, StepContext& step) {
  if (options.result.empty() && !options.captures) throw invalid("it needs a result field, or fields for the groups");
  const Fields input = step.fields();
  Fields fields = input;
  const auto replaced = [&](const std::string& name) {
    return options.replaces ? input.schema().find(name) : std::nullopt;
  };
  const auto put = [&](const Field& field, const Expr& value) {
    if (const auto index = replaced(field.name))
      return fields.replace(*index, {input.schema()[*index].name, field.type, field.format}, value);
    fields.append(field, value);
  };

  Expr text = input.as(Type::String, require(input, options.field));
  if (options.is_canonical) text = fn::map_text("compose", fn::compose, text);
  const Expr is_null = fn::is_null(text, step.settings().empty_is_null);
  const fn::Captures match =
      at_place({.option = "pattern"}, [&] { return fn::capture(text, pattern_of(options, step)); });
  if (!options.result.empty()) put({options.result, Type::Boolean}, fn::both(fn::is_false(is_null), match.is_match));
  if (options.captures && options.groups.size() != match.groups.size()) {
    throw invalid("the pattern has {} groups, but {} fields are listed for them", match.groups.size(),
                  options.groups.size());
  }
  for (size_t i = 0; options.captures && i < options.groups.size(); ++i) {
    const Field field = options.groups[i].field();
    const std::optional<size_t> old = replaced(field.name);
    const Expr kept = old ? input.as(Type::String, input[*old]) : null_of(Type::String);
    const Expr found = with_null_texts(old ? fn::if_null(match.groups[i], kept) : match.groups[i], field,
                                       {options.groups[i].null_if, options.groups[i].if_null, true}, step.settings());
    const Expr chosen = choose(is_null, kept, found);
    put(field, field.type == Type::String ? trim(chosen, field.format.trim)
                                          : convert(chosen, field.type, field.format, step.settings()));
  }
  step.emit(fields);
}

const Step registration = define_step("RegexEval", bind)
                              .stateless()
                              .rejects("REGEX001")
                              .doc("Matches a field against a regular expression, and makes fields of its groups.");

}  // namespace
}  // namespace samovar::kettle
