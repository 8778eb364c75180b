#pragma once

#include "kettle/step.hpp"

namespace samovar::kettle {

// A <condition> element, as an option of Filter rows and Join rows.
struct Condition {
  enum class Link { None, Or, And, OrNot, AndNot, Xor };
  enum class Test {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Regexp,
    IsNull,
    IsNotNull,
    InList,
    Contains,
    StartsWith,
    EndsWith,
    Like,
    True
  };
  struct Value {
    Type type = Type::String;
    std::string text, mask;
    int length = -1, precision = -1;
    bool is_null = false;
    static void describe(OptionSet<Value>& set);
  };

  bool negated = false;
  Link link = Link::None;
  InputField left, right;
  Test test = Test::Equal;
  Value value;
  std::vector<Condition> parts;

  static void describe(OptionSet<Condition>& set);
  static const Choices<Test>& test_names();

  // Nothing was entered. Such a condition holds for no row.
  bool empty() const { return parts.empty() && left.empty() && test != Test::True; }
};

// Boolean, where null counts as false.
Expr bind_condition(const Condition& condition, const Fields& fields, const ValueSettings& settings);

}  // namespace samovar::kettle
