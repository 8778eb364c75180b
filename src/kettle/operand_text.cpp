#include "kettle/operand_text.hpp"

#include "expr/convert.hpp"
#include "expr/functions/java_text.hpp"

namespace samovar::kettle {

Expr text_for_matching(const Operand& operand, const ValueSettings& settings) {
  const auto& [field, value] = operand;
  if (field.type == Type::Integer || field.type == Type::Number) return fn::java_text(value, settings);
  return convert(value, Type::String,
                 field.type == Type::Date ? Format{.mask = "yyyy/MM/dd HH:mm:ss.SSS"} : field.format, settings);
}

Operand require_text(const Fields& fields, const InputField& field) {
  Operand operand = require(fields, field);
  if (operand.field.type == Type::String) return operand;
  throw invalid("the field {} is of type {}, and must be a string", shown(field.text), type_name(operand.field.type))
      .at(field.place);
}

}  // namespace samovar::kettle
