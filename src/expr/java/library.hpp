#pragma once

#include "expr/java/value.hpp"

// The methods that expressions may call. One that is not here is an `unsupported` error.
namespace samovar::java {

// An index is the method "[]", and a field is a method without arguments.
Value call_method(const Value& target, std::string_view name, const std::vector<Value>& arguments,
                  const ValueSettings& settings);
// A constructor is the method "new".
Value call_static(std::string_view owner, std::string_view name, const std::vector<Value>& arguments,
                  const ValueSettings& settings);

// The target, if there is one, and then the arguments, each converted to its parameter's class.
struct Call {
  const Expr& operator[](size_t index) const { return values[index].value; }
  Expr at_or(size_t index, const Expr& fallback) const {
    return index < values.size() ? values[index].value : fallback;
  }

  std::vector<Value> values;
  const ValueSettings& settings;
};

// A signature is `Class.method(parameters)result`, with "::" for a static method. Several classes or methods may stand
// between "|". The letters are
//
//   z boolean   c char   i int   l long   d double   s String   b BigDecimal   t Date   y byte[]   r RoundingMode
//   u StringBuilder   f SimpleDateFormat   g DecimalFormat   o any object, which may be null
//
// A parameter in capitals may be null, and a result in capitals is boxed. Parameters after ";" may be left out. The
// first method that fits is taken.
struct Method {
  std::string_view signature;
  Expr (*build)(const Call&);
};

std::span<const Method> text_methods();
std::span<const Method> number_methods();
std::span<const Method> date_methods();

// String.format.
Expr format_values(const Expr& pattern, std::span<const Value> arguments, const ValueSettings& settings);

}  // namespace samovar::java
