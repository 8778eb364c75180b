#include "kettle/step.hpp"
#include "operators/pacing.hpp"

namespace samovar::kettle {
namespace {

void bind(const NoOptions& /*options*/, StepContext& step) { step.emit(row_if_empty(step, step.input())); }

const Step registration =
    define_step("DetectEmptyStream", bind).doc("Emits one row of nulls if it gets no row, and otherwise nothing.");

}  // namespace
}  // namespace samovar::kettle
