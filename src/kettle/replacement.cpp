#include "kettle/replacement.hpp"

#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "kettle/literal_field.hpp"

namespace samovar::kettle {

Expr Replacement::value_for(Field field, const ValueSettings& settings) const {
  if (is_empty_string) return constant(empty_string_value(field.type));
  if (value.empty()) return null_of(field.type);
  if (!mask.empty()) field.format.mask = mask;
  try {
    const Expr text = trim(constant_text_of(value), field.format.trim);
    return constant(evaluate_constant(convert(text, field.type, field.format, settings)));
  } catch (const Error& error) {
    return fn::failure(field.type, error.message);
  }
}

void FieldReplacement::describe(OptionSet<FieldReplacement>& set) {
  set.add("name", &FieldReplacement::field).required().doc("The field.");
  set.add("value", &FieldReplacement::value).doc("Its new value. Empty gives null.");
  set.add("mask", &FieldReplacement::mask).doc("Mask that reads the value. Empty is the field's own.");
  set.add("set_empty_string", &FieldReplacement::is_empty_string).doc("The value is the empty string.");
}

}  // namespace samovar::kettle
