#include "data/schema.hpp"

#include "base/error.hpp"
#include "base/strings.hpp"

namespace samovar {

std::optional<size_t> Schema::find(std::string_view name) const {
  // Clover allows names that differ only in case, so an exact match comes first.
  for (size_t i = 0; i < size(); ++i) {
    if (fields_[i].name == name) return i;
  }
  for (size_t i = 0; i < size(); ++i) {
    if (equals_ignoring_case(fields_[i].name, name)) return i;
  }
  return std::nullopt;
}

size_t Schema::require(std::string_view name) const {
  if (const auto index = find(name)) return *index;
  if (fields_.empty()) throw invalid("the input has no field {}, nor any other", shown(name));
  throw invalid("the input has no field {}\n  It has: {}.{}", shown(name), join(names(), ", "),
                suggestion(name, names()));
}

size_t Schema::append(Field field) {
  const std::string wanted = field.name;
  for (int suffix = 1; find(field.name); ++suffix) field.name = fmt::format("{}_{}", wanted, suffix);
  fields_.push_back(std::move(field));
  return size() - 1;
}

std::vector<std::string> Schema::names() const {
  std::vector<std::string> names;
  names.reserve(size());
  for (const Field& field : fields_) names.push_back(field.name);
  return names;
}

std::vector<Type> Schema::storage_types() const {
  std::vector<Type> types;
  types.reserve(size());
  for (const Field& field : fields_) types.push_back(field.storage());
  return types;
}

}  // namespace samovar
