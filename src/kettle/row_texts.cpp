#include "kettle/row_texts.hpp"

namespace samovar::kettle {

RowText::RowText(const InputField& field, StepContext& step, RowCalls& calls, const std::string& number_mask) {
  if (field.empty()) return;
  const Fields fields = step.fields();
  Operand operand = require(fields, field);
  if (!number_mask.empty() && is_numeric(operand.field.type)) operand.field.format = {.mask = number_mask};
  index_ = calls.texts.size();
  calls.texts.push_back(operand.field.type == Type::Binary ? operand.value : fields.as(Type::String, operand));
}

void CallCopies::describe(OptionSet<CallCopies>& set) {
  set.add("copies", &CallCopies::copies).variables().doc("How many rows are served at once. Their order is kept.");
}

void emit_calls(StepContext& step, RowCalls calls, CallCopies copies) {
  calls.at_once = step.copy().count == 1 ? std::max(copies.copies, 1) : 1;
  calls.goes_on_after_failure = step.has_error_hop();
  step.emit(call_per_row(step, step.input(), std::move(calls)));
}

}  // namespace samovar::kettle
