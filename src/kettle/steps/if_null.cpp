#include "expr/functions/logic.hpp"
#include "kettle/field_options.hpp"
#include "kettle/replacement.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {
namespace {

struct TypeReplacement : Replacement {
  Type type = no_type;

  static void describe(OptionSet<TypeReplacement>& set) {
    set.add("name", &TypeReplacement::type, type_names()).lenient().doc("The type.");
    set.add("value", &TypeReplacement::value).doc("The value for nulls of that type.");
    set.add("mask", &TypeReplacement::mask).doc("Mask that reads the value. Empty is each field's own.");
    set.add("set_type_empty_string", &TypeReplacement::is_empty_string).doc("The value is the empty string.");
  }
};

struct Options : Replacement {
  bool by_field = false, by_type = false;
  std::vector<FieldReplacement> fields;
  std::vector<TypeReplacement> types;

  static void describe(OptionSet<Options>& set) {
    set.add("replaceAllByValue", &Options::value).doc("The value for nulls in every field.");
    set.add("replaceAllMask", &Options::mask).doc("Mask that reads that value for dates.");
    set.add("setEmptyStringAll", &Options::is_empty_string).doc("That value is the empty string.");
    set.add("selectFields", &Options::by_field).doc("Replaces only in the listed fields.");
    set.add("fields", &Options::fields).tag("fields/field").doc("Each field with its value.");
    set.add("selectValuesType", &Options::by_type).doc("Replaces only in fields of the listed types.");
    set.add("types", &Options::types).tag("valuetypes/valuetype").doc("Each type with its value.");
  }
};

void replace_nulls(Fields& fields, ColumnIndex position, Replacement replacement, const StepContext& step) {
  replacement.value = step.expand(replacement.value);
  replacement.mask = step.expand(replacement.mask);
  const auto [field, value] = fields[position];
  const Expr fallback = replacement.value_for(field, step.settings());
  fields.replace(position, field, choose(fn::is_null(value, step.settings().empty_is_null), fallback, value));
}

std::optional<Replacement> replacement_for(Type type, const Options& options) {
  if (!options.by_type) {
    return Replacement{options.value, is_temporal(type) ? options.mask : "",
                       options.is_empty_string && !is_temporal(type)};
  }
  const auto found = std::ranges::find(options.types.rbegin(), options.types.rend(), type, &TypeReplacement::type);
  return found == options.types.rend() ? std::nullopt : std::optional<Replacement>(*found);
}

void bind(const Options& options, StepContext& step) {
  Fields fields = step.fields();
  if (options.by_field) {
    if (options.fields.empty()) throw invalid("it is set to replace by field, and lists none");
    for (const FieldReplacement& line : options.fields) {
      replace_nulls(fields, require(fields.schema(), line.field), line, step);
    }
  } else {
    if (options.by_type && options.types.empty()) throw invalid("it is set to replace by type, and lists none");
    for (ColumnIndex i = 0; i < fields.size(); ++i) {
      if (const auto found = replacement_for(fields.schema()[i].type, options)) replace_nulls(fields, i, *found, step);
    }
  }
  step.emit(fields);
}

const Step registration = define_step("IfNull", bind)
                              .stateless()
                              .rejects_without_field("IFNULL001")
                              .doc("Replaces nulls by a value. Values and masks may hold variables.");

}  // namespace
}  // namespace samovar::kettle
