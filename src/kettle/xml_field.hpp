#pragma once

#include "kettle/step.hpp"

namespace samovar::kettle {

// A field that XML output or Add XML writes. The options of each derive from this.
struct XmlField {
  InputField field;
  std::string element, mask, currency, decimal, group;
  int length = -1, precision = -1;

  template <class T>
  static void describe(OptionSet<T>& set) {
    set.add("name", &T::field).required().doc("Field to write.");
    set.add("element", &T::element).doc("Name of its element or attribute. The default is the field's.");
    set.add("format", &T::mask).doc("Mask of a number or date.");
    set.add("currency", &T::currency).doc("Currency symbol.");
    set.add("decimal", &T::decimal).doc("Decimal symbol.");
    set.add("group", &T::group).doc("Grouping symbol.");
    set.add("length", &T::length).doc("In XML output, gives zeros to a number that has no mask.");
    set.add("precision", &T::precision).doc("Decimals of such a number.");
  }

  const std::string& xml_name() const { return element.empty() ? field.text : element; }
  void apply_to(Format& format) const {
    format.mask = mask;
    format.currency = currency;
    format.decimal = decimal;
    format.group = group;
  }
};

}  // namespace samovar::kettle
