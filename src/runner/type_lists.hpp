#pragma once

#include "document/catalogue.hpp"

namespace samovar {

struct TypeList {
  std::string_view title, document_kind;
  std::vector<TypeDescription> types;       // By id.
  std::vector<std::string_view> rejecting;  // The ids of those that support an error hop.
};

// Every kind of step that this build knows.
std::vector<TypeList> type_lists();

}  // namespace samovar
