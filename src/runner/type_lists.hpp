#pragma once

#include "document/catalogue.hpp"

namespace samovar {

struct TypeList {
  std::string_view title;
  std::vector<TypeDescription> types;  // By id.
};

// Every kind of step that this build knows.
std::vector<TypeList> type_lists();

}  // namespace samovar
