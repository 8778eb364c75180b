#pragma once

#include "expr/fields.hpp"

// Columns that come with a type of their own, as the fields that a document declares for them.
namespace samovar {

struct DeclaredField {
  std::string source;  // The column's name.
  Field field;
};

// Text is read, and a date is written, by the field's mask. A number keeps its digits: as text it has all of them, and
// a fraction that is to become an integer fails its row.
Expr as_declared(const Operand& source, const Field& field, const ValueSettings& settings);

}  // namespace samovar
