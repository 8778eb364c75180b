#include "kettle/keys.hpp"
#include "kettle/new_field.hpp"

namespace samovar::kettle {
namespace {

struct Compared {
  InputField name;
  bool ignores_case = true;

  static void describe(OptionSet<Compared>& set) {
    set.add("name", &Compared::name).required().doc("Field to compare.");
    set.add("ignores_case", &Compared::ignores_case)
        .tag("case_insensitive")
        .doc("Later steps then ignore its case too.");
  }
};

struct Options {
  std::vector<Compared> fields;
  bool counts = false;
  std::string count_field;
  RepeatOptions repeats;

  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::fields).tag("fields/field").doc("None compares whole rows.");
    set.add("counts", &Options::counts).tag("count_rows").doc("Add the number of rows in each run.");
    set.add("count_field", &Options::count_field).doc("New field for it.");
    set.add("repeats", &Options::repeats).tag(".").doc("The rows that are dropped.");
  }
};

void bind(const Options& options, StepContext& step) {
  Stream input = step.input();
  std::vector<InputField> names;
  for (const auto& [name, ignores_case] : options.fields) {
    input.schema[require(input.schema, name)].ordering.ignore_case = ignores_case;
    names.push_back(name);
  }
  const Key key = key_or_whole_row(step.fields(input), names);
  const auto count = options.counts ? std::optional(count_field(options.count_field, step.settings())) : std::nullopt;
  emit_unique(step, unique_adjacent(step, input, key, count), options.repeats, names);
}

const Step registration =
    define_step("Unique", bind)
        .rejects("UNR001")
        .doc("Keeps the first of each run of equal rows. It compares neighbours only, so sort first.");

}  // namespace
}  // namespace samovar::kettle
