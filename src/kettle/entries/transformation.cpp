#include "kettle/child_entry.hpp"
#include "kettle/transformation_run.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  ChildEntryOptions call;
  bool clears_rows = false, clears_files = false;

  static void describe(OptionSet<Options>& set) {
    set.add("call", &Options::call).tag(".");
    set.add("clear_rows", &Options::clears_rows).doc("Empties the result's rows first.");
    set.add("clear_files", &Options::clears_files).doc("Empties the result's files first.");
  }
};

bool run(const Options& options, EntryContext& entry) {
  const auto document = load_child(options.call.child, DocumentKind::Transformation, entry.job());
  Result& result = entry.result;
  call_child(*document, options.call, entry, [&](Invocation invocation) {
    if (options.clears_rows && !options.call.for_each_row) invocation.previous.rows = result.rows = {};
    if (options.clears_files) invocation.previous.files = result.files = {};
    DocumentRun child(entry.job().family(), &entry.job(), document, std::move(invocation));
    const TransformationOutcome outcome = run_transformation(child);
    entry.throw_if_stopped();
    for (const Error& error : outcome.errors) entry.note(error);
    result.errors = outcome.result.errors;
    result.lines = outcome.result.lines;
    result.rows = outcome.result.rows;
    result.log_text.clear();
    result.add_files(outcome.result.files);
  });
  return result.errors == 0;
}

void validate(const Options& options) { options.call.require_local(); }

const Entry registration = define_entry("TRANS", run, validate)
                               .doc("Runs a transformation. Its rows replace the result's, and its files join them.");

}  // namespace
}  // namespace samovar::kettle
