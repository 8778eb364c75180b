#pragma once

#include "data/schema.hpp"
#include "kettle/field_options.hpp"

namespace samovar::kettle {

// A field that a step expects from another document.
struct ListedField {
  std::string name;
  Type type = Type::String;
  int length = -1, precision = -1;

  static void describe(OptionSet<ListedField>& set) {
    set.add("name", &ListedField::name).doc("Name of the field.");
    set.add("type", &ListedField::type, type_names()).lenient().doc("Its type.");
    set.add("length", &ListedField::length).doc("Its length.");
    set.add("precision", &ListedField::precision).doc("Its number of decimals.");
  }
};

template <class Listed>
Schema schema_of(const std::vector<Listed>& fields) {
  Schema schema;
  for (const ListedField& field : fields) {
    schema.append({field.name,
                   field.type == no_type ? Type::String : field.type,
                   {.length = field.length, .precision = field.precision}});
  }
  return schema;
}

}  // namespace samovar::kettle
