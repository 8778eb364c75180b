#include "kettle/entry.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  int amount = 0, unit = 0;

  static void describe(OptionSet<Options>& set) {
    set.add("maximumTimeout", &Options::amount).variables().doc("How long.");
    set.add("scaletime", &Options::unit).doc("0 for seconds, 1 for minutes, 2 for hours.");
  }
};

bool run(const Options& options, EntryContext& entry) {
  const std::chrono::seconds unit(options.unit == 0 ? 1 : options.unit == 1 ? 60 : 3600);
  entry.sleep(unit * options.amount);
  return true;
}

const Entry registration = define_entry("DELAY", run).keeps_errors().only_reports().doc("Waits.");

}  // namespace
}  // namespace samovar::kettle
