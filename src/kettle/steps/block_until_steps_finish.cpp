#include "kettle/watched_step.hpp"
#include "operators/pacing.hpp"

namespace samovar::kettle {
namespace {

struct Awaited {
  StepName step;
  int copy = 0;

  static void describe(OptionSet<Awaited>& set) {
    set.add("name", &Awaited::step).required().doc("The step.");
    set.add("CopyNr", &Awaited::copy).doc("Which of its copies, from 0.");
  }
};

struct Options {
  std::vector<Awaited> steps;

  static void describe(OptionSet<Options>& set) {
    set.add("steps", &Options::steps).tag("steps/step").required().doc("The steps to wait for.");
  }
};

void bind(const Options& options, StepContext& step) {
  std::vector<WatchedStep> others;
  std::vector<std::string> names;
  for (const auto& [name, copy] : options.steps) {
    others.push_back(WatchedStep::require(step, name, copy));
    names.push_back(name.text);
  }
  step.emit(hold_until(step, step.input(), "wait for " + join(names, ", "), [others](Ports& ports) {
    for (const WatchedStep& other : others) other.wait(ports);
  }));
}

const Step registration =
    define_step("BlockUntilStepsFinish", bind).doc("Holds its rows back until other steps have finished.");

}  // namespace
}  // namespace samovar::kettle
