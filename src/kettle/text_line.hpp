#pragma once

#include "kettle/operand_text.hpp"

namespace samovar::kettle {

// A line of a step that edits a string field, in place or into a new field.
struct TextLine {
  InputField field;
  std::string target;

  template <class Derived>
  static void describe(OptionSet<Derived>& set) {
    set.add("field", &TextLine::field).tag("in_stream_name").required().doc("String field to work on.");
    set.add("target", &TextLine::target)
        .tag("out_stream_name")
        .variables()
        .doc("New field for the result. Unset works in place.");
  }

  // `format` is that of a new field. Returns the position of the result.
  ColumnIndex store(Fields& fields, const Expr& result, const Format& format) const {
    if (!target.empty()) return fields.append({target, Type::String, format}, result);
    const ColumnIndex index = require(fields.schema(), field);
    fields.replace(index, fields[index].field, result);
    return index;
  }
};

}  // namespace samovar::kettle
