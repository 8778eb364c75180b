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

std::vector<Operand> listed_or_all(const Fields& fields, const std::vector<InputField>& listed) {
  std::vector<Operand> operands(listed.empty() ? fields.size() : listed.size());
  for (size_t i = 0; i < operands.size(); ++i) operands[i] = listed.empty() ? fields[i] : require(fields, listed[i]);
  return operands;
}

}  // namespace samovar::kettle
