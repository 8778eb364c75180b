#pragma once

#include "data/column.hpp"
#include "data/value_settings.hpp"
#include "kettle/field_options.hpp"

// Fields whose values are typed into the document.
namespace samovar::kettle {

struct LiteralField {
  std::string name;
  Type type = Type::String;
  std::string mask, currency, decimal, group;
  int length = -1, precision = -1;
  bool is_empty_string = false;

  // A field without a type is a String.
  Field field() const;

  template <class T>
  static void describe(OptionSet<T>& set);
};

// One with the same value in every row.
struct ConstantField : LiteralField {
  std::string value;

  static void describe(OptionSet<ConstantField>& set);
};

// `text` as a constant of the field's type, read by the field's mask. Empty text is null. Throws if it does not fit.
Column literal_value(const Field& field, std::string_view text, const ValueSettings& settings);

// What the option "set empty string" gives: null, unless the type is String.
Column empty_string_value(Type type);

template <class T>
void LiteralField::describe(OptionSet<T>& set) {
  set.add("name", &T::name).doc("Name of the field. A line without one is ignored.");
  set.add("type", &T::type, type_names()).doc("Its type.");
  set.add("mask", &T::mask).tag("format").doc("Mask of a number or date.");
  set.add("currency", &T::currency).doc("Currency symbol.");
  set.add("decimal", &T::decimal).doc("Decimal symbol.");
  set.add("group", &T::group).doc("Symbol between groups of digits.");
  set.add("length", &T::length).doc("Length, for later output. It cuts nothing here.");
  set.add("precision", &T::precision).doc("Number of decimals, for later output.");
  set.add("set_empty_string", &T::is_empty_string).doc("Gives the empty string in every row.");
}

}  // namespace samovar::kettle
