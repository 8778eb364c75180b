#include "kettle/expression_fields.hpp"
#include "kettle/formula/term.hpp"

namespace samovar::kettle {
namespace {

void bind(const ExpressionOptions& options, StepContext& step) {
  emit_expressions(options, step, [&](const ExpressionLine& line, const Fields& fields, const Field& target) {
    return formula::compile(line.source, fields, target.type, step.settings());
  });
}

const Step registration = define_step("Formula", bind).stateless().doc("Computes fields from spreadsheet formulas.");

}  // namespace
}  // namespace samovar::kettle
