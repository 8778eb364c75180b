#pragma once

#include <optional>
#include <string>

namespace samovar::kettle {

// Where in a step's XML the value of an injection key goes.
struct InjectionTarget {
  std::string list;            // The path of a list's items, one for each row. Empty for a single value.
  std::string path;            // From the step, or from the item. Empty for the item's own text.
  bool replaces_list = false;  // Kettle's older interface drops the template's items.
  bool is_markup = false;
};

std::optional<InjectionTarget> injection_target(std::string_view step_type, std::string_view key);

}  // namespace samovar::kettle
