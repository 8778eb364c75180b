#pragma once

#include "kettle/step.hpp"
#include "operators/call_per_row.hpp"

namespace samovar::kettle {

// A text that a step takes from each row, or that is the same for all.
class RowText {
 public:
  RowText(std::optional<std::string> fixed = {}) : fixed_(std::move(fixed)) {}  // NOLINT(google-explicit-constructor)
  // Asks `calls` for the field's text. Without a field, it is always null. A `number_mask` replaces the
  // field's own.
  RowText(const InputField& field, StepContext& step, RowCalls& calls, const std::string& number_mask = {});

  bool is_field() const { return index_.has_value(); }
  const std::optional<std::string>& in(const RowCalls::Texts& texts) const { return index_ ? texts[*index_] : fixed_; }
  // "" for null.
  std::string operator()(const RowCalls::Texts& texts) const { return in(texts).value_or(""); }

 private:
  std::optional<size_t> index_;
  std::optional<std::string> fixed_;
};

// The step's "copies", which are calls at the same time.
struct CallCopies {
  int copies = 1;
  static void describe(OptionSet<CallCopies>& set);
};

// Emits the step's input with the results of the calls.
void emit_calls(StepContext& step, RowCalls calls, CallCopies copies);

}  // namespace samovar::kettle
