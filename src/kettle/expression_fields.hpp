#pragma once

#include "expr/java/value.hpp"
#include "kettle/field_options.hpp"
#include "kettle/step.hpp"

// What the steps Formula, User Defined Java Expression and Java filter share.
namespace samovar::kettle {

struct ExpressionLine {
  std::string name, source;
  InputField replaced;
  Type type = no_type;
  int length = -1, precision = -1;
  static void describe(OptionSet<ExpressionLine>& set);
};

struct ExpressionOptions {
  std::vector<ExpressionLine> lines;
  static void describe(OptionSet<ExpressionOptions>& set);
};

// Adds or replaces a field for each line. `compile` gives a line's value in the type of its target.
void emit_expressions(const ExpressionOptions& options, StepContext& step,
                      const std::function<Expr(const ExpressionLine&, const Fields&, const Field& target)>& compile);

// Each field is a variable that holds an object.
java::Value compile_java(std::string_view source, const Fields& fields, const ValueSettings& settings);

}  // namespace samovar::kettle
