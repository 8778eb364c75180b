#pragma once

#include "document/options.hpp"
#include "expr/fields.hpp"

namespace samovar::kettle {

// A value, typed into the document, for a field that exists.
struct Replacement {
  std::string value, mask;
  bool is_empty_string = false;

  // In the field's type, read by `mask` or else by the field's own. As in Kettle, a value that does not fit is an
  // error only in the rows that need it.
  Expr value_for(Field field, const ValueSettings& settings) const;
};

struct FieldReplacement : Replacement {
  InputField field;

  static void describe(OptionSet<FieldReplacement>& set);
};

}  // namespace samovar::kettle
