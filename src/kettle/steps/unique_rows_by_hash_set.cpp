#include "kettle/keys.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  std::vector<InputField> fields;
  RepeatOptions repeats;

  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::fields).tag("fields/field/name").doc("Fields to compare. None compares whole rows.");
    set.add("repeats", &Options::repeats).tag(".").doc("The rows that are dropped.");
  }
};

void bind(const Options& options, StepContext& step) {
  Key key = key_or_whole_row(step.fields(), options.fields);
  // This step compares values exactly, whatever a sort before it ignored.
  for (KeyPart& part : key) part.ordering = {};
  emit_unique(step, unique_all(step, step.input(), key), options.repeats, options.fields);
}

const Step registration =
    define_step("UniqueRowsByHashSet", bind)
        .rejects("UNRH001")
        .doc("Keeps the first of equal rows, wherever they are. It always compares the values, not only their hashes.");

}  // namespace
}  // namespace samovar::kettle
