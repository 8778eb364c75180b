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

// A listed name is set whether declared or not: to its value, else its field, else the job's variable.
NamedValues parameters_for(const XmlDocument& child, const Options& options, const ResultRow* row,
                           EntryContext& entry) {
  const auto variables = entry.job().variables();
  NamedValues given;
  if (options.call.passes_all) {
    for (const Parameter& declared : declared_parameters(child)) {
      given.emplace_back(declared.name, variables->get(declared.name));
    }
  }
  for (const PassedParameter& listed : options.call.parameters) {
    if (listed.name.empty()) continue;
    std::string value = trimmed(listed.value).empty() ? field_value(listed, row, entry) : listed.value;
    given.emplace_back(listed.name, value.empty() ? variables->get(listed.name) : std::move(value));
  }
  return given;
}

bool run(const Options& options, EntryContext& entry) {
  const auto document = load_child(options.call.child, DocumentKind::Transformation, entry.job());
  Result& result = entry.result;
  call_child(options.call, entry, [&](Invocation invocation, const ResultRow* row) {
    if (options.clears_rows && row == nullptr) invocation.previous.rows = result.rows = {};
    if (options.clears_files) invocation.previous.files = result.files = {};
    invocation.parameters = parameters_for(*document, options, row, entry);
    invocation.inherits_variables = options.call.passes_all;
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
