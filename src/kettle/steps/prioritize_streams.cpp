#include "kettle/step.hpp"
#include "operators/hops.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  std::vector<StepName> steps;

  static void describe(OptionSet<Options>& set) {
    set.add("steps", &Options::steps).tag("steps/step/name").required().doc("The steps to read, in this order.");
  }
};

void bind(const Options& options, StepContext& step) {
  std::vector<Stream> inputs;
  inputs.reserve(options.steps.size());
  for (const StepName& name : options.steps) inputs.push_back(step.input_from(name));
  step.emit(concatenate(step, std::move(inputs)));
}

const Step registration = define_step("PrioritizeStreams", bind).doc("Emits the rows of several steps, step by step.");

}  // namespace
}  // namespace samovar::kettle
