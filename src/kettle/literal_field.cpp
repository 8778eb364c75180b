#include "kettle/literal_field.hpp"

#include "data/column_builder.hpp"
#include "expr/convert.hpp"

namespace samovar::kettle {

Field LiteralField::field() const {
  return {name,
          type == no_type ? Type::String : type,
          {.mask = mask,
           .decimal = decimal,
           .group = group,
           .currency = currency,
           .length = length,
           .precision = precision}};
}

void ConstantField::describe(OptionSet<ConstantField>& set) {
  LiteralField::describe(set);
  set.add("value", &ConstantField::value).tag("nullif").doc("The value, with no variables. Empty gives null.");
}

Column literal_value(const Field& field, std::string_view text, const ValueSettings& settings) {
  if (text.empty()) return Column(field.type);
  return evaluate_constant(for_field(field.name, convert(constant_text_of(text), field.type, field.format, settings)));
}

Column empty_string_value(Type type) { return type == Type::String ? constant_text("") : Column(type); }

}  // namespace samovar::kettle
