#include "kettle/step.hpp"
#include "operators/pacing.hpp"

namespace samovar::kettle {
namespace {

enum class Unit { Milliseconds = 1, Seconds = 1000, Minutes = 60'000, Hours = 3'600'000 };

struct Options {
  int pause = 0;
  Unit unit = Unit::Seconds;

  static void describe(OptionSet<Options>& set) {
    using enum Unit;
    set.add("timeout", &Options::pause).variables().doc("The pause before each row.");
    set.add("scaletime", &Options::unit,
            {{"milliseconds", Milliseconds}, {"seconds", Seconds}, {"minutes", Minutes}, {"hours", Hours}})
        .lenient()
        .doc("Its unit.");
  }
};

void bind(const Options& options, StepContext& step) {
  const std::chrono::milliseconds pause(options.pause * static_cast<int64_t>(options.unit));
  step.emit(delay_rows(step, step.input(), std::min<std::chrono::milliseconds>(pause, std::chrono::years(100))));
}

const Step registration = define_step("Delay", bind).doc("Pauses before each row.");

}  // namespace
}  // namespace samovar::kettle
