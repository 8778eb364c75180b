#include "data/masks/field_masks.hpp"
#include "kettle/entry_files.hpp"
#include "kettle/number_test.hpp"

namespace samovar::kettle {
namespace {

enum class Source { Field, Variable };
enum class ValueType { String, Number, Date, Boolean };
enum class TextTest { Equal, Different, Contains, Lacks, Starts, StartsNot, Ends, EndsNot, Matches, InList, NotInList };
enum class Truth { True, False };

struct Options {
  Source source = Source::Field;
  std::string field, variable, mask;
  bool asks_if_set = false;
  ValueType type = ValueType::String;
  TextTest text_test = TextTest::Equal;
  Truth truth = Truth::True;
  NumberTest test;

  static void describe(OptionSet<Options>& set) {
    using enum TextTest;
    set.add("valuetype", &Options::source, {{"field", Source::Field}, {"variable", Source::Variable}})
        .lenient()
        .doc("What is tested.");
    set.add("fieldname", &Options::field).variables().doc("A field of the first result row.");
    set.add("variablename", &Options::variable).doc("A variable's name, or a text with variables.");
    set.add("successwhenvarset", &Options::asks_if_set).doc("Only asks whether the variable is set.");
    set.add("fieldtype", &Options::type,
            {{"string", ValueType::String},
             {"number", ValueType::Number},
             {"datetime", ValueType::Date},
             {"boolean", ValueType::Boolean}})
        .lenient()
        .doc("How the values are read.");
    set.add("mask", &Options::mask).variables().doc("Mask of dates.");
    set.add("successcondition", &Options::text_test,
            {{"equal", Equal},
             {"different", Different},
             {"contains", Contains},
             {"notcontains", Lacks},
             {"startswith", Starts},
             {"notstatwith", StartsNot},
             {"endswith", Ends},
             {"notendwith", EndsNot},
             {"regexp", Matches},
             {"inlist", InList},
             {"notinlist", NotInList}})
        .lenient()
        .doc("How a string is compared.");
    set.add("successbooleancondition", &Options::truth, {{"true", Truth::True}, {"false", Truth::False}})
        .lenient()
        .doc("What a boolean must be.");
    set.add("test", &Options::test).tag(".");
  }
};

std::string bare_name(const std::string& variable) {
  const std::string_view name = trimmed(variable);
  if (name.starts_with("${") && name.ends_with('}')) return std::string(name.substr(2, name.size() - 3));
  return name.size() > 4 && name.starts_with("%%") && name.ends_with("%%")
             ? std::string(name.substr(2, name.size() - 4))
             : variable;
}

std::string tested_text(const Options& options, const EntryContext& entry) {
  if (options.source == Source::Variable) {
    const bool has_markers =
        options.variable.find_first_of("}]") != std::string::npos || options.variable.find("%%") != std::string::npos;
    return entry.expand(has_markers ? options.variable : "${" + options.variable + "}");
  }
  if (entry.result.rows.empty())
    throw invalid("there is no result row to take the field {} from", shown(options.field));
  std::string text;
  entry.result.rows.for_each([&](const ResultRow& row) {
    text = row.text(row.schema.require(options.field), entry.settings());
    return false;
  });
  return text;
}

bool holds_for_text(TextTest test, const std::string& text, const std::string& other) {
  using enum TextTest;
  if (test == Equal || test == Different) return (text == other) == (test == Equal);
  if (test == Contains || test == Lacks) return (text.find(other) != std::string::npos) == (test == Contains);
  if (test == Starts || test == StartsNot) return text.starts_with(other) == (test == Starts);
  if (test == Ends || test == EndsNot) return text.ends_with(other) == (test == Ends);
  if (test == Matches) return other.empty() ? text.empty() : NamePattern(other).accepts(text);
  return (std::ranges::count(list_items(other), text) > 0) == (test == InList);
}

bool holds_for_date(const Options& options, const std::string& text, const ValueSettings& settings) {
  const std::string pattern = options.mask.empty() ? "M/d/yy h:mm a" : options.mask;
  const DateMask mask = date_mask(Type::Date, {.mask = pattern, .lenient_date = true}, settings);
  const auto read = [&](const std::string& date) {
    if (const auto time = mask.read(date)) return static_cast<double>(time->date.millis);
    throw invalid("{} does not fit the mask {}", shown(date), shown(pattern));
  };
  return options.test.holds(read(text), read);
}

bool run(const Options& options, EntryContext& entry) {
  const bool is_variable = options.source == Source::Variable;
  if (is_variable && options.variable.empty()) throw invalid("it names no variable");
  const bool is_set = is_variable && entry.job().variables()->find(bare_name(options.variable)) != nullptr;
  if (is_variable && options.asks_if_set) return is_set;
  const std::string text = tested_text(options, entry);
  if (options.type == ValueType::Number) return options.test.holds(read_number(text), read_number);
  if (options.type == ValueType::Date) return holds_for_date(options, text, entry.settings());
  if (options.type == ValueType::Boolean) {
    if (text.empty()) throw invalid("the value is empty, so neither true nor false");
    return is_yes(text) == (options.truth == Truth::True);
  }
  // A variable that is not set equals the empty text.
  const bool is_unset = is_variable && !is_set && !variable_names(text).empty();
  if (is_unset && options.text_test == TextTest::Equal && options.test.other.empty()) return true;
  return holds_for_text(options.text_test, text, options.test.other);
}

const Entry registration =
    define_entry("SIMPLE_EVAL", run).doc("Tests a variable, or a field of the first result row.");

}  // namespace
}  // namespace samovar::kettle
