#pragma once

#include <functional>

#include "document/options.hpp"

namespace samovar::kettle {

// How the evaluating entries compare a number or a date.
struct NumberTest {
  enum class Kind { Equal, Different, Smaller, SmallerOrEqual, Greater, GreaterOrEqual, Between, InList, NotInList };

  Kind kind = Kind::Equal;
  std::string other, lowest, highest;

  static void describe(OptionSet<NumberTest>& set);
  // `read` turns each text of the options into a number.
  bool holds(double value, const std::function<double(const std::string&)>& read) const;
};

// As Java's Double.parseDouble. Throws for other text.
double read_number(const std::string& text);

// The items between commas, trimmed.
std::vector<std::string> list_items(const std::string& list);

}  // namespace samovar::kettle
