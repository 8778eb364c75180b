#include "kettle/step.hpp"
#include "operators/neighbours.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  std::string result;

  static void describe(OptionSet<Options>& set) {
    set.add("resultfieldname", &Options::result).variables().required().doc("The new Boolean field.");
  }
};

void bind(const Options& options, StepContext& step) {
  step.emit(append_run_end(step, step.input(), {}, options.result));
}

const Step registration = define_step("DetectLastRow", bind).doc("Adds a field that is true only in the last row.");

}  // namespace
}  // namespace samovar::kettle
