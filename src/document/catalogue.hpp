#pragma once

#include <algorithm>

#include "base/strings.hpp"
#include "document/options.hpp"

namespace samovar {

// What every dialect's step types have.
struct TypeDescription {
  std::vector<std::string_view> ids;  // The first is the current one.
  std::string_view description;
  const std::vector<OptionSpec>& (*options)() = nullptr;
};

// A dialect's step types. Each file of a step adds its own while the program starts; after that it never changes.
template <class StepType>
class Catalogue {
 public:
  // A constant of this type at namespace scope registers the step type.
  struct Entry {
    Entry(const StepType& type) { all().push_back(type); }
  };

  static std::vector<StepType>& all() {
    static std::vector<StepType> types;
    return types;
  }

  static const StepType* find(std::string_view id) {
    const auto is_id = [id](std::string_view known) { return equals_ignoring_case(known, id); };
    for (const StepType& type : all()) {
      if (std::ranges::any_of(type.ids, is_id)) return &type;
    }
    return nullptr;
  }
};

// A section of the reference page, in Markdown.
std::string reference_section(const TypeDescription& type);

}  // namespace samovar
