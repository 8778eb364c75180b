#include "kettle/step.hpp"

namespace samovar::kettle {
namespace {

void bind(const NoOptions& /*options*/, StepContext& step) { step.emit(step.input()); }

const Step registration = define_step("Dummy", bind).stateless().doc("Passes its rows on.");

}  // namespace
}  // namespace samovar::kettle
