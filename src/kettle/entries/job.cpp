#include <filesystem>

#include "kettle/child_entry.hpp"
#include "kettle/job_run.hpp"

namespace samovar::kettle {
namespace {

bool run(const ChildEntryOptions& options, EntryContext& entry) {
  const auto document = load_child(options.child, DocumentKind::Job, entry.job());
  if (document->path == std::filesystem::absolute(entry.job().document().path).lexically_normal()) {
    throw invalid("a job cannot run its own file");
  }
  Result& result = entry.result;
  call_child(*document, options, entry, [&](Invocation invocation) {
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
