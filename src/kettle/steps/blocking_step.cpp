#include "kettle/step.hpp"
#include "operators/pacing.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  bool passes_all = false;

  static void describe(OptionSet<Options>& set) {
    set.add("pass_all_rows", &Options::passes_all).doc("Emits every row, not just the last. They spill if need be.");
  }
};

void bind(const Options& options, StepContext& step) {
  step.emit(options.passes_all ? hold_to_end(step, step.input()) : last_row(step, step.input()));
}

const Step registration = define_step("BlockingStep", bind).doc("Emits nothing until its input has ended.");

}  // namespace
}  // namespace samovar::kettle
