#pragma once

#include "kettle/field_options.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {

// A field that a step reads from text. A step with more options for each field derives from it.
struct ReadField {
  std::string name;
  Type type = Type::String;
  std::string mask, currency, decimal, group;
  int length = -1, precision = -1;
  Trim trim = Trim::None;

  template <class Derived>
  static void describe(OptionSet<Derived>& set) {
    set.add("name", &ReadField::name).required().doc("Name of the field.");
    set.add("type", &ReadField::type, type_names()).doc("Its type.");
    set.add("format", &ReadField::mask).doc("Mask of a number or date.");
    set.add("currency", &ReadField::currency).doc("Currency symbol.");
    set.add("decimal", &ReadField::decimal).doc("Decimal symbol.");
    set.add("group", &ReadField::group).doc("Grouping symbol.");
    set.add("length", &ReadField::length).doc("Length, which later steps may pad or cut to.");
    set.add("precision", &ReadField::precision).doc("Number of decimals, for later steps.");
    set.add("trim_type", &ReadField::trim, trim_names()).lenient().doc("Sides from which white space is removed.");
  }

  Field field() const;
};

// Adds a field for `text`: converted now, or with `is_lazy` where a later step reads it.
void append_read(Fields& fields, Field field, const Expr& text, const ValueSettings& settings, bool is_lazy = false);

// A step's encoding option, or the run's default.
std::string charset_or_default(const StepContext& step, const std::string& encoding);

}  // namespace samovar::kettle
