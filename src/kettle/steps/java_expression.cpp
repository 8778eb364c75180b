#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "kettle/branches.hpp"
#include "kettle/expression_fields.hpp"
#include "kettle/java/expression.hpp"

namespace samovar::kettle {
namespace {

Expr native_value(const java::Value& result, Type declared) {
  if (result.type == java::Class::Null) return null_of(declared);
  const bool is_field_class = result.type != java::Class::Char && result.type <= java::Class::Bytes;
  if (!is_field_class ||
      (result.value->type != declared && (result.type != java::Class::Timestamp || declared != Type::Date))) {
    throw invalid("it gives a {}, but the field's type is {}", java::class_name(result.type), type_name(declared));
  }
  return result.value;
}

void bind_expressions(const ExpressionOptions& options, StepContext& step) {
  emit_expressions(options, step, [&](const ExpressionLine& line, const Fields& fields, const Field& target) {
    const Type declared = line.type == no_type ? target.type : line.type;
    const auto native = [&](const java::Value& result) { return native_value(result, declared); };
    return convert(natively_or_on_jvm(line.source, declared, fields, step, native), target.type, target.format,
                   step.settings());
  });
}

struct FilterOptions {
  std::string condition;
  StepName if_true, if_false;
  static void describe(OptionSet<FilterOptions>& set) {
    set.add("condition", &FilterOptions::condition)
        .variables()
        .required()
        .doc("A Java expression that gives a boolean.");
    set.add("if_true", &FilterOptions::if_true)
        .tag("send_true_to")
        .doc("Step for the rows that meet it. With neither step, they take all hops.");
    set.add("if_false", &FilterOptions::if_false).tag("send_false_to").doc("Step for the other rows.");
  }
};

void bind_filter(const FilterOptions& options, StepContext& step) {
  const auto native = [](const java::Value& result) {
    if (result.type != java::Class::Boolean)
      throw invalid("the condition gives a {}, not a boolean", java::class_name(result.type));
    return java::dereferenced(result);
  };
  const Expr condition = at_place({.option = "condition"}, [&] {
    const Expr value = natively_or_on_jvm(options.condition, Type::Boolean, step.fields(), step, native);
    return value->purity == Purity::Volatile ? fn::not_null(value, "the condition gives null") : value;
  });
  emit_filtered(step, condition, options.if_true, options.if_false);
}

const Step expressions =
    define_step("Janino", bind_expressions).stateless().rejects("UJE001").doc("Computes fields from Java expressions.");
const Step filter =
    define_step("JavaFilter", bind_filter).stateless().doc("Keeps or routes rows by a Java expression.");

}  // namespace
}  // namespace samovar::kettle
