#include "kettle/document_run.hpp"
#include "kettle/kept_rows.hpp"
#include "kettle/listed_field.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  std::vector<ListedField> fields;

  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::fields)
        .tag("fields/field")
        .doc("The fields when there are no rows. Rows bring their own.");
  }
};

void bind(const Options& options, StepContext& step) {
  step.emit(read_rows(step, step.transformation().invocation().previous.rows, schema_of(options.fields)));
}

const Step registration = define_step("RowsFromResult", bind)
                              .also("RecordsFromStream")
                              .doc("Emits the rows that the previous job entry left.");

}  // namespace
}  // namespace samovar::kettle
