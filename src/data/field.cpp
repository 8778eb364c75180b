#include "data/field.hpp"

#include <array>

namespace samovar {

std::string_view type_name(Type type) {
  static constexpr std::array<std::string_view, 10> names = {"string", "integer",   "number", "decimal", "boolean",
                                                             "date",   "timestamp", "binary", "list",    "map"};
  return names.at(static_cast<size_t>(type));
}

}  // namespace samovar
