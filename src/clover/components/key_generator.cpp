#include "base/strings.hpp"
#include "clover/component.hpp"
#include "clover/keys.hpp"
#include "clover/values.hpp"
#include "expr/functions/java_text.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/patterns.hpp"
#include "expr/functions/text.hpp"
#include "expr/functions/utf16.hpp"
#include "expr/lift.hpp"
#include "operators/project.hpp"

namespace samovar::clover {
namespace {

struct Options {
  InputField expression;

  static void describe(OptionSet<Options>& set) {
    set.add("keyExpression", &Options::expression)
        .required()
        .doc(
            "Parts such as \"name 4du\" between semicolons. 4 is the first four characters, -4 the last four, and 2-4 "
            "four from the second. Then l and u change the case, s drops blanks, d drops accents, a keeps letters and "
            "n keeps digits.");
  }
};

Expr cleaned(Expr text, const std::string& flags) {
  const auto has = [&](char flag) { return flags.find(flag) != std::string::npos; };
  const auto drop = [&](const std::string& pattern) {
    text = fn::replace_matches(text, constant_text_of(pattern), constant_text_of(""));
  };
  if (has('a') || has('n')) drop(fmt::format("[^{}{}]", has('a') ? "\\p{L}" : "", has('n') ? "\\p{Nd}" : ""));
  if (has('s')) drop("\\p{javaWhitespace}");
  if (has('d')) text = fn::map_text("remove_accents", fn::remove_accents, text);
  if (has('l')) text = fn::lower_case(text);
  return has('u') ? fn::upper_case(text) : text;
}

Expr part_of_key(const std::string& part, const Records& input, const ValueSettings& settings) {
  const size_t blank = std::min(part.find(' '), part.size());
  const std::string rule = fold_case(trimmed(part.substr(blank)));
  const size_t end = std::min(rule.find_first_not_of("0123456789-"), rule.size());
  const std::vector<std::string> numbers = split(rule.substr(0, end), "-");
  const bool is_from_end = rule.starts_with('-');
  const int64_t length = parse_integer(numbers.back()).value_or(-1);
  const int64_t start = numbers.size() == 2 && !is_from_end ? parse_integer(numbers.front()).value_or(0) - 1 : 0;
  if (length < 0 || start < 0 || numbers.size() > 2 || std::max(start, length) > INT32_MAX) {
    throw invalid("{} is not a field and a length, such as \"name 4\"", shown(part));
  }
  const auto cut = [=](std::string& out, std::optional<std::string_view> value) {
    const std::string_view text = value.value_or("");
    const int64_t size = fn::utf16_length(text);
    // Clover takes a text that is too short whole, wherever the part starts.
    const int64_t first = size < length ? 0 : is_from_end ? size - length : start;
    (is_from_end ? fn::pad_left : fn::pad_right)(out, fn::utf16_slice(text, first, first + length), " ", length);
  };
  const Expr value = column_at(input.stream.schema, input.metadata.require(part.substr(0, blank)));
  return lift("key_part", Purity::Partial, cut, cleaned(fn::java_text(value, settings), rule.substr(end)));
}

void bind(const Options& options, NodeContext& node) {
  const Records& input = node.input();
  std::vector<Expr> parts;
  for (const std::string& part : key_parts(options.expression.text)) {
    parts.push_back(at_place(options.expression.place, [&] { return part_of_key(part, input, node.settings()); }));
  }
  const std::vector<std::string> names = input.stream.schema.names();
  Fields fields({}, node.settings());
  size_t added = 0;
  for (const FieldMetadata& field : node.output().fields) {
    const ColumnIndex column = std::ranges::find(names, field.name) - names.begin();
    const Expr value = column < names.size() ? column_at(input.stream.schema, column) : fn::concatenate(parts);
    added += column < names.size() ? 0 : 1;
    if (added > 1 || value->type != field.field().type) break;
    fields.append(field.field(), fit_value(value, field, node.settings()));
  }
  if (added != 1 || fields.size() != names.size() + 1) {
    throw invalid("the record {} must have the fields of {} and one more string", shown(node.output().name),
                  shown(input.metadata.name));
  }
  node.emit(0, project(node, input.stream, fields));
}

const Component registration =
    define_component("KEY_GEN", bind).ports(1, 1).doc("Adds a key, made of parts of fields, for an approximate join.");

}  // namespace
}  // namespace samovar::clover
