#pragma once

#include "expr/fields.hpp"

namespace samovar {

struct DeclaredField {
  std::string source;  // The name of a column that comes with a type of its own.
  Field field;
};

// Just these fields. Text is read by the field's mask, and a fraction that is to become an integer fails its row.
Fields as_declared(const Schema& input, const std::vector<DeclaredField>& declared, const ValueSettings& settings);

}  // namespace samovar
