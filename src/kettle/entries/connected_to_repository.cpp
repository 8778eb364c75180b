#include "kettle/entry.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  bool wants_name = false, wants_user = false;
  static void describe(OptionSet<Options>& set) {
    set.add("isspecificrep", &Options::wants_name).doc("Not supported.");
    set.add("isspecificuser", &Options::wants_user).doc("Not supported.");
  }
};

bool run(const Options& options, EntryContext& entry) {
  if (entry.job().family().repository.empty()) throw environment("the job does not run from a repository");
  if (options.wants_name || options.wants_user)
    throw unsupported("asking for a certain repository or user is not supported");
  return true;
}

const Entry registration =
    define_entry("CONNECTED_TO_REPOSITORY", run).doc("Is true if the job runs from a repository.");

}  // namespace
}  // namespace samovar::kettle
