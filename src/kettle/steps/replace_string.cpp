#include "expr/functions/logic.hpp"
#include "expr/functions/patterns.hpp"
#include "expr/functions/text.hpp"
#include "expr/regex/java_regex.hpp"
#include "kettle/text_line.hpp"

namespace samovar::kettle {
namespace {

struct Line : TextLine {
  InputField replacement_field;
  std::string search, replacement;
  bool is_regex = false, is_empty_string = false, whole_word = false, case_sensitive = false, is_unicode = false;
  static void describe(OptionSet<Line>& set) {
    TextLine::describe(set);
    set.add("use_regex", &Line::is_regex)
        .doc("The search is a regular expression, and `$1` in the replacement a group.");
    set.add("search", &Line::search).tag("replace_string").variables().doc("What to look for.");
    set.add("replacement", &Line::replacement).tag("replace_by_string").variables().doc("What replaces each match.");
    set.add("set_empty_string", &Line::is_empty_string).doc("Removes the matches, whatever the replacement.");
    set.add("replacement_field", &Line::replacement_field)
        .tag("replace_field_by_string")
        .doc("Field that holds the replacement. Where it is null, a value that matches wholly becomes null.");
    set.add("whole_word", &Line::whole_word).doc("Matches only whole words.");
    set.add("case_sensitive", &Line::case_sensitive).doc("Tells capitals from small letters.");
    set.add("is_unicode", &Line::is_unicode)
        .doc("Letter case and classes such as `\\w` cover all scripts, not just ASCII.");
  }
};

struct Options {
  std::vector<Line> lines;
  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::lines)
        .tag("fields/field")
        .doc("The replacements. Those on one field follow each other.");
  }
};

Expr pattern_of(const Line& line) {
  const std::string_view edge = line.whole_word ? "\\b" : "";
  return constant_text_of(fmt::format("{0}{1}{2}{3}{2}", line.case_sensitive ? "" : "(?i)",
                                      line.is_unicode ? "(?U)" : "", edge,
                                      line.is_regex ? line.search : JavaRegex::quote(line.search)));
}

// Kettle reads even a plain replacement as a pattern's. Users write \\ and \$ for that reason, so those still work.
void escape_replacement(std::string& out, std::string_view text) {
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' || text[i] == '$') out += '\\';
    if (text.substr(i, 2) == "\\\\" || text.substr(i, 2) == "\\$") ++i;
    out += text[i];
  }
}

void bind(const Options& options, StepContext& step) {
  const Fields input = step.fields();
  Fields fields = input;
  for (const Line& line : options.lines) {
    const auto [field, text] = require_text(fields, line.field);
    const bool by_field = !line.replacement_field.empty() && !line.is_empty_string;
    Expr replacement = by_field ? input.as(Type::String, require(input, line.replacement_field))
                                : constant_text_of(line.is_empty_string ? "" : line.replacement);
    if (!line.is_regex) replacement = fn::map_text("escape_replacement", escape_replacement, replacement);
    const Expr pattern = pattern_of(line);
    Expr result =
        at_place({.line = line.field.place.line}, [&] { return fn::replace_matches(text, pattern, replacement); });
    if (by_field) result = choose(fn::is_null(replacement), fn::null_if(fn::matches(text, pattern), text), result);
    line.store(fields, result, {.encoding = field.format.encoding});
  }
  step.emit(fields);
}

const Step registration =
    define_step("ReplaceString", bind).stateless().rejects("ReplaceString001").doc("Replaces parts of text.");

}  // namespace
}  // namespace samovar::kettle
