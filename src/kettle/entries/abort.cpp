#include "kettle/entry.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  std::string message;

  static void describe(OptionSet<Options>& set) { set.add("message", &Options::message).variables().doc("Why."); }
};

bool run(const Options& options, EntryContext& /*entry*/) {
  throw invalid("{}", options.message.empty() ? "the job was aborted" : options.message);
}

const Entry registration = define_entry("ABORT", run).only_reports().doc("Ends a path as false, with one error.");

}  // namespace
}  // namespace samovar::kettle
