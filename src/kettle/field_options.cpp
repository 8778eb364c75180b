#include "kettle/field_options.hpp"

namespace samovar::kettle {

const Choices<Type>& type_names() {
  static const Choices<Type> names = {
      {"String", Type::String},
      {"Integer", Type::Integer},
      {"Number", Type::Number},
      {"BigNumber", Type::Decimal},
      {"Boolean", Type::Boolean},
      {"Date", Type::Date},
      {"Timestamp", Type::Timestamp},
      {"Binary", Type::Binary},
      {"None", no_type},
      {"-", no_type},
  };
  return names;
}

const Choices<Trim>& trim_names() {
  static const Choices<Trim> names = {
      {"none", Trim::None}, {"left", Trim::Left}, {"right", Trim::Right}, {"both", Trim::Both}};
  return names;
}

}  // namespace samovar::kettle
