#include <filesystem>

#include "kettle/child_entry.hpp"
#include "kettle/job_run.hpp"

namespace samovar::kettle {
namespace {

// Only declared names are set: to the listed field or value, else to the parent's parameter of that name.
NamedValues parameters_for(const XmlDocument& child, const ChildEntryOptions& options, const ResultRow* row,
                           const EntryContext& entry) {
  const DocumentRun& parent = entry.job();
  const std::vector<Parameter> of_parent = declared_parameters(parent.document());
  const bool passes_own = options.passes_all || is_yes(entry.element().text_at("params_from_previous"));
  NamedValues given;
  for (const Parameter& declared : declared_parameters(child)) {
    std::string value;
    if (passes_own && std::ranges::count(of_parent, declared.name, &Parameter::name) > 0) {
      for (const auto& [name, own_value] : parent.invocation().parameters) {
        if (name == declared.name) value = own_value;
      }
    }
    for (const PassedParameter& listed : options.parameters) {
      if (listed.name != declared.name) continue;
      std::string listed_value = trimmed(listed.field).empty() ? listed.value : field_value(listed, row, entry);
      if (!listed_value.empty() || !options.passes_all) value = std::move(listed_value);
    }
    given.emplace_back(declared.name, std::move(value));
  }
  return given;
}

bool run(const ChildEntryOptions& options, EntryContext& entry) {
  const auto document = load_child(options.child, DocumentKind::Job, entry.job());
  if (document->path == std::filesystem::absolute(entry.job().document().path).lexically_normal()) {
    throw invalid("a job cannot run its own file");
  }
  Result& result = entry.result;
  call_child(options, entry, [&](Invocation invocation, const ResultRow* row) {
    invocation.parameters = parameters_for(*document, options, row, entry);
    DocumentRun child(entry.job().family(), &entry.job(), document, std::move(invocation));
    const JobOutcome outcome = run_job(child);
    entry.throw_if_stopped();
    for (const Error& error : outcome.errors) outcome.has_started ? entry.note(error) : entry.fail(error);
    result.errors = outcome.result.errors;
    if (!outcome.result.is_true && result.errors == 0) {
      entry.fail(invalid("the job \"{}\" ended false", child.name()));
    } else if (!outcome.result.is_true) {
      ++result.errors;
    }
    result.lines = outcome.result.lines;
    if (!outcome.result.rows.empty()) result.rows = outcome.result.rows;
    result.log_text.clear();
    result.add_files(outcome.result.files);
  });
  return result.errors == 0;
}

void validate(const ChildEntryOptions& options) { options.require_local(); }

const Entry registration =
    define_entry("JOB", run, validate).doc("Runs another job, which starts with the result's rows and files.");

}  // namespace
}  // namespace samovar::kettle
