#include <algorithm>

#include "base/strings.hpp"
#include "kettle/condition.hpp"
#include "operators/join.hpp"
#include "operators/route.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  StepName main;
  Condition condition;

  static void describe(OptionSet<Options>& set) {
    set.add("main", &Options::main).doc("Step whose rows are the outer loop. The default is the first hop.");
    set.add("condition", &Options::condition).tag("compare/condition").doc("Only combinations that meet it go on.");
  }
};

void bind(const Options& options, StepContext& step) {
  std::vector<std::string> sources = step.input_steps();
  if (sources.empty()) return step.emit(step.input());
  const auto main = std::ranges::find_if(
      sources, [&](const std::string& name) { return equals_ignoring_case(name, options.main.text); });
  if (main != sources.end()) std::iter_swap(sources.begin(), main);
  Stream joined = step.input_from({sources.front()});
  for (size_t i = 1; i < sources.size(); ++i) joined = cross_join(step, joined, step.input_from({sources[i]}));
  step.emit(options.condition.empty()
                ? joined
                : filter(step, joined, bind_condition(options.condition, step.fields(joined), step.settings())));
}

const Step registration = define_step("JoinRows", bind).doc("Gives every combination of its inputs' rows.");

}  // namespace
}  // namespace samovar::kettle
