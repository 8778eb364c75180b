#include "kettle/new_field.hpp"

#include "data/masks/field_masks.hpp"

namespace samovar::kettle {

Field new_field(std::string name, Type type, const ValueSettings& settings) {
  return {std::move(name), type, {.mask = initial_mask(type, settings), .decimal = type == Type::Decimal ? "." : ""}};
}

Field count_field(std::string name, const ValueSettings& settings) {
  Field field = new_field(std::move(name), Type::Integer, settings);
  field.format.length = 10;
  field.format.precision = 0;
  return field;
}

int precision_of(const Field& field) {
  if (field.type == Type::Integer || field.type == Type::Binary) return 0;
  return field.type == Type::String || field.type == Type::Boolean ? -1 : field.format.precision;
}

}  // namespace samovar::kettle
