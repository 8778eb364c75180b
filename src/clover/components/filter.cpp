#include "base/strings.hpp"
#include "clover/keys.hpp"
#include "clover/record_keys.hpp"
#include "clover/values.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/patterns.hpp"

namespace samovar::clover {
namespace {

struct Options {
  std::string expression;

  static void describe(OptionSet<Options>& set) {
    set.add("filterExpression", &Options::expression)
        .required()
        .doc(
            "Conditions such as age>=18 or name~A.*, between semicolons. One must hold. A value has its field's "
            "format, and null is lowest.");
  }
};

struct Sign {
  std::string_view text;
  std::optional<fn::Relation> relation;  // Unset for a regular expression.
};

// The first that a condition holds counts, wherever it stands.
constexpr std::array<Sign, 8> signs{{{"==", fn::Relation::Equal},
                                     {"~", std::nullopt},
                                     {"=<", fn::Relation::LessOrEqual},
                                     {">=", fn::Relation::GreaterOrEqual},
                                     {"!=", fn::Relation::NotEqual},
                                     {">", fn::Relation::Greater},
                                     {"<=", fn::Relation::LessOrEqual},
                                     {"<", fn::Relation::Less}}};

Expr condition_of(const std::string& text, const Records& input, const ValueSettings& settings) {
  const auto* sign =
      std::ranges::find_if(signs, [&](const Sign& one) { return text.find(one.text) != std::string::npos; });
  if (sign == signs.end()) throw invalid("{} has none of == != < =< > >= ~", shown(text));
  const size_t start = text.find(sign->text);
  const ColumnIndex column = input.metadata.require(trimmed(text.substr(0, start)));
  const FieldMetadata& field = input.metadata.fields[column];
  const Expr value = column_at(input.stream.schema, column);
  const std::string other = text.substr(start + sign->text.size());
  if (!sign->relation) {
    return fn::matches(fn::if_null(format_value(value, field, settings), constant_text_of("")),
                       constant_text_of(other));
  }
  // An empty value is below everything, even null.
  if (other.empty())
    return fn::boolean((static_cast<int>(*sign->relation) & static_cast<int>(fn::Relation::Greater)) != 0);
  const Column bound = evaluate_constant(for_field(field.name, parse_value(constant_text_of(other), field, settings)));
  return fn::compare_as_sorted(*sign->relation, value, constant(bound), {}, settings);
}

void bind(const Options& options, NodeContext& node) {
  Expr any = fn::boolean(false);
  for (const std::string& part : key_parts(options.expression)) {
    any = fn::either(any, at_place({.option = "filterExpression"},
                                   [&] { return condition_of(part, node.input(), node.settings()); }));
  }
  emit_either(node, node.input().stream, any);
}

const Component registration = define_component("FILTER", bind)
                                   .ports(1, 2)
                                   .keeps_metadata()
                                   .doc("Sends the records that meet none of some simple conditions to port 1.");

}  // namespace
}  // namespace samovar::clover
