#include "kettle/keys.hpp"
#include "operators/sort.hpp"

namespace samovar::kettle {
namespace {

struct MergeField {
  InputField name;
  bool ascending = false;

  static void describe(OptionSet<MergeField>& set) {
    set.add("name", &MergeField::name).required().doc("Field that the inputs are sorted by.");
    set.add("ascending", &MergeField::ascending).doc("Lowest first.");
  }
};

struct Options {
  std::vector<MergeField> fields;

  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::fields).tag("fields/field").doc("The first counts most.");
  }
};

void bind(const Options& options, StepContext& step) {
  Stream input = step.input();
  std::vector<ColumnIndex> columns;
  for (const MergeField& field : options.fields) {
    columns.push_back(require(input.schema, field.name));
    input.schema[columns.back()].ordering.descending = !field.ascending;
  }
  step.emit(sort(step, input, key_of(step.fields(input), columns)));
}

const Step registration =
    define_step("SortedMerge", bind)
        .doc("Makes one sorted stream of its inputs. Of equal keys, those of an earlier hop come first.");

}  // namespace
}  // namespace samovar::kettle
