#pragma once

#include "base/error.hpp"
#include "data/value_settings.hpp"
#include "expr/expression.hpp"

// Java's expressions as a front end to the IR. docs/expressions.md lists the subset.
namespace samovar::java {

enum class Class {
  Null,
  Boolean,
  Char,  // The four numeric classes, each wider than the one before. A char is held as its code.
  Int,
  Long,
  Double,
  String,
  BigDecimal,
  Date,
  Timestamp,
  Bytes,
  StringBuilder,  // Held as its text.
  DateFormat,     // These two are held as their masks.
  DecimalFormat,
  RoundingMode,  // Held as its ordinal.
  Parts,         // What String.split gives: the text, with the pattern and the limit as items.
  Array,         // Only its items.
};

struct Value {
  Class type = Class::Null;
  Expr value = null_of(Type::String);
  bool is_boxed = false;  // A Long, say, which may be null, and not a long.
  std::vector<Value> items;
};

constexpr bool is_numeric(Class type) { return type >= Class::Char && type <= Class::Double; }

// "String", "long"
std::string_view class_name(Class type);
Type storage_of(Class type);
// A field's value, as an object.
Value boxed(const Expr& value);

// Whether Java passes the one as the other without a cast.
bool widens(Class from, Class to);
// Fails the rows where it is null, as a NullPointerException would.
Expr dereferenced(const Value& value);
// Between numeric classes. Narrowing is Java's.
Value numeric_cast(const Value& value, Class to);
// Fails the rows that do not fit 32 bits.
Expr checked_int(const Expr& value);
// As String.valueOf, so never null.
Expr text_of(const Value& value, const ValueSettings& settings);

Value unary_operation(char sign, const Value& operand);
Value binary_operation(std::string_view sign, const Value& left, const Value& right, const ValueSettings& settings);
Value conditional(const Value& condition, Value if_true, Value if_false);
// `name` is that of a primitive type or a class. Nothing if it is neither.
std::optional<Class> class_named(std::string_view name);
Value cast(const Value& value, Class to, bool is_boxed);

}  // namespace samovar::java
