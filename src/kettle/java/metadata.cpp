#include "kettle/java/metadata.hpp"

#include "data/masks/field_masks.hpp"
#include "kettle/new_field.hpp"

namespace samovar::kettle {
namespace {

using java::Object;
using Arguments = java::Services::Arguments;

Object format_to_java(const Format& format, const ValueSettings& settings) {
  return std::vector<std::string>{format.mask,
                                  format.decimal,
                                  format.group,
                                  format.currency,
                                  format.locale,
                                  format.zone,
                                  format.encoding,
                                  std::to_string(format.length),
                                  std::to_string(format.precision),
                                  std::to_string(static_cast<int>(format.trim)),
                                  format.lenient_date ? "Y" : "",
                                  format.lenient_number || settings.lenient_number ? "Y" : ""};
}

// A length that no mask can pad to matters only where the field is written.
std::string writing_mask(const Field& field, const ValueSettings& settings) {
  try {
    return effective_mask(field.type, field.format, settings);
  } catch (const Error&) {
    return initial_mask(field.type, settings);
  }
}

}  // namespace

Object fields_to_java(const Schema& schema, const ValueSettings& settings) {
  std::vector<Object> fields;
  for (const Field& field : schema) {
    fields.emplace_back(std::vector<Object>{
        field.name, static_cast<int>(field.type), writing_mask(field, settings), format_to_java(field.format, settings),
        field.unconverted ? format_to_java(*field.unconverted, settings) : Object()});
  }
  return fields;
}

Schema fields_from_java(const Object& fields, const Schema& known, const ValueSettings& settings) {
  Schema schema;
  for (const Object& item : fields.items()) {
    const std::vector<Object> parts = item.items();
    Field field = new_field(parts[0].text(), static_cast<Type>(parts[1].integer()), settings);
    if (const auto same = known.find(field.name); same && known[*same].type == field.type) field = known[*same];
    field.format.length = static_cast<int>(parts[2].integer());
    field.format.precision = static_cast<int>(parts[3].integer());
    if (!parts[4].is_null()) field.format.mask = parts[4].text();
    schema.append(std::move(field));
  }
  return schema;
}

Object variable_to_java(const Variables& variables, const Object& name) {
  const std::string* value = variables.find(name.text());
  return value == nullptr ? Object() : Object(*value);
}

void define_variables(java::Services& services, const Variables& inherited) {
  const auto own = std::make_shared<Variables>(&inherited);
  services.define("variable", [own](Arguments given) { return variable_to_java(*own, given[0]); });
  services.define("setVariable", [own](Arguments given) { own->set(given[0].text(), given[1].text()); });
  services.define("expand", [own](Arguments given) { return own->expand(given[0].text()); });
}

}  // namespace samovar::kettle
