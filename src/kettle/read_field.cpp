#include "kettle/read_field.hpp"

#include "expr/convert.hpp"

namespace samovar::kettle {

Field ReadField::field() const {
  return {name,
          type == no_type ? Type::String : type,
          {.mask = mask,
           .decimal = decimal,
           .group = group,
           .currency = currency,
           .length = length,
           .precision = precision,
           .trim = trim}};
}

void append_read(Fields& fields, Field field, const Expr& text, const ValueSettings& settings, bool is_lazy) {
  const Expr value = at_place({.option = "fields"}, [&] {
    return field.type == Type::String ? trim(text, field.format.trim)
                                      : convert(text, field.type, field.format, settings);
  });
  if (is_lazy) field.unconverted = field.format;
  fields.append(std::move(field), is_lazy ? text : value);
}

std::string charset_or_default(const StepContext& step, const std::string& encoding) {
  require_no_variables(encoding);
  return encoding.empty() ? step.settings().charset : encoding;
}

}  // namespace samovar::kettle
