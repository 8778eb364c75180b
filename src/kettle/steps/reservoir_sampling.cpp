#include "kettle/step.hpp"
#include "operators/hops.hpp"
#include "operators/reservoir.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  int size = 0, seed = 0;

  static void describe(OptionSet<Options>& set) {
    set.add("sample_size", &Options::size)
        .tag("reservoir_sampling/sample_size")
        .variables()
        .required()
        .doc("How many rows to keep. 0 keeps all, and a negative number none.");
    set.add("seed", &Options::seed)
        .tag("reservoir_sampling/seed")
        .variables()
        .required()
        .doc("The same seed and rows give the same sample as in Kettle.");
  }
};

// The sequence of java.util.Random's nextDouble, which its documentation specifies.
class JavaRandom {
 public:
  explicit JavaRandom(int64_t seed) : state_(seed ^ multiplier) {}

  double operator()() {
    const uint64_t high = next(26);
    return static_cast<double>((high << 27) + next(27)) * 0x1p-53;
  }

 private:
  static constexpr uint64_t multiplier = 0x5DEECE66D;

  uint64_t next(int bits) {
    state_ = ((state_ * multiplier) + 11) & ((uint64_t{1} << 48) - 1);
    return state_ >> (48 - bits);
  }

  uint64_t state_;
};

void bind(const Options& options, StepContext& step) {
  if (options.size == 0) return step.emit(step.input());
  if (options.size < 0) return step.emit(empty_stream(step, step.input().schema));
  constexpr int discarded_by_kettle = 100;
  JavaRandom random(options.seed);
  for (int i = 0; i < discarded_by_kettle; ++i) random();
  step.emit(reservoir_sample(step, step.input(), options.size, random));
}

const Step registration = define_step("ReservoirSampling", bind).doc("Keeps a random sample of a fixed size.");

}  // namespace
}  // namespace samovar::kettle
