#pragma once

#include <chrono>

#include "document/catalogue.hpp"
#include "kettle/document_run.hpp"
#include "kettle/entry_counts.hpp"

// All that a job entry's file needs. An entry is a function that returns true or false:
//
//   bool run(const Options& options, EntryContext& entry);
//   const Entry registration = define_entry("FILE_EXISTS", run).doc("...");
//
// An Error that it throws is logged and counted, and makes it false. Cancelled must pass.
namespace samovar::kettle {

// One run of an entry. Its options were loaded just before, with the job's variables of that moment.
class EntryContext {
 public:
  using History = std::function<std::vector<EntryCounts>()>;

  EntryContext(DocumentRun& job, const XmlElement& element, Result previous, Log& log, History history);

  // The job: its variables, its document, the jobs above it.
  DocumentRun& job() const { return job_; }
  const XmlElement& element() const { return element_; }
  const std::string& name() const { return element_.text_at("name"); }
  const ValueSettings& settings() const { return job_.resources().values; }
  // What the job's entries have done so far.
  std::vector<EntryCounts> history() const { return history_(); }

  // With the job's variables as they are now.
  std::string expand(std::string_view text) const { return job_.variables()->expand(text); }
  // The resolved path. Throws if it still holds a variable.
  std::string path(const FilePath& option) const;
  std::string path(std::string_view name) const { return path(FilePath{std::string(name)}); }
  // What is created here takes its place when the entry returns.
  FileSystem& files() { return files_; }
  void add_file(const std::string& path, ResultFile::Kind kind = ResultFile::Kind::General);

  Log& log() const { return log_; }
  void log(LogLevel level, std::string_view text) const { log_.write(level, name(), text); }
  // Logs an error and counts it.
  void fail(Error error);
  // Under an old switch, some checks that come out false also count an error.
  bool counts_false_checks() const;
  // For an error that is in the log already. The first one is the reason that a report gives.
  void note(const Error& error);
  const std::optional<Error>& first_error() const { return first_error_; }

  // These throw Cancelled when the job is stopped.
  void sleep(std::chrono::milliseconds time) const;
  void throw_if_stopped() const;
  // Asks at once and after each cycle. False when the time is up, which is never if `timeout` is not above zero.
  bool wait_until(const std::function<bool()>& is_ready, std::chrono::seconds cycle,
                  std::chrono::seconds timeout) const;

  // At first the previous entry's; what the next one gets.
  Result result;

 private:
  friend class JobRunner;

  DocumentRun& job_;
  const XmlElement& element_;
  Log& log_;
  History history_;
  std::atomic<bool> stopped_ = false;
  std::stop_callback<std::function<void()>> follows_job_;
  FileSystem files_;
  std::vector<ResultFile> new_files_;
  std::optional<Error> first_error_;
};

struct EntryType : TypeDescription {
  EntryType& doc(std::string_view text);
  EntryType& also(std::string_view id);
  // The hop that leads to it does not clear the error count.
  EntryType& keeps_errors();
  // It tells of an outcome and does no work of its own, so a job resumes before it, at the entry that failed.
  EntryType& only_reports();

  // Only checks the options when there is no context.
  std::function<bool(const XmlElement&, const OptionSource&, EntryContext*)> run;
  bool clears_errors = true, is_report = false;
};

using Entry = Catalogue<EntryType>::Entry;

// `validate` throws for options that cannot run. `check` calls it too.
template <class Options>
EntryType define_entry(std::string_view id, bool (*run)(const Options&, EntryContext&),
                       void (*validate)(const std::type_identity_t<Options>&) = nullptr) {
  EntryType type{{{id}, {}, option_specs<Options>}};
  type.run = [run, validate](const XmlElement& element, const OptionSource& source, EntryContext* context) {
    const auto options = load_options<Options>(element, source);
    if (validate != nullptr) validate(options);
    return context == nullptr || run(options, *context);
  };
  return type;
}

}  // namespace samovar::kettle
