#include "expr/functions/logic.hpp"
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
  // This step compares exactly: it ignores no case, and the empty string is not null.
  Key key;
  for (const KeyPart& part : key_or_whole_row(step.fields(), options.fields)) {
    key.push_back({part.value});
    if (part.value->type == Type::String) key.push_back({fn::is_null(part.value)});
  }
  emit_unique(step, unique_all(step, step.input(), key), options.repeats, options.fields);
}

const Step registration =
    define_step("UniqueRowsByHashSet", bind)
        .rejects("UNRH001")
        .doc("Keeps the first of equal rows, wherever they are. It always compares the values, not only their hashes.");

}  // namespace
}  // namespace samovar::kettle
