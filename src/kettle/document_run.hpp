#pragma once

#include <stop_token>

#include "document/variables.hpp"
#include "document/xml.hpp"
#include "kettle/result.hpp"

namespace samovar {
class DocumentCache;
class Progress;
}  // namespace samovar

namespace samovar::kettle {

// Variables that several threads read and set. A reader keeps the state that it got.
class SharedVariables {
 public:
  explicit SharedVariables(Variables values) : values_(std::make_shared<Variables>(std::move(values))) {}

  std::shared_ptr<const Variables> get() const;
  void set(const std::string& name, const std::string& value);

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Variables> values_;
};

// What a root run shares with all the runs below it.
struct Family {
  Family(const Resources& root_resources, const Variables& system_variables, DocumentCache& cache)
      : resources(root_resources), system(system_variables), documents(cache) {}

  Resources resources;
  SharedVariables system;  // What Kettle keeps in the JVM's properties.
  DocumentCache& documents;
  std::string repository;  // The folder of the file repository, if there is one.
  std::stop_token stop;
  Progress* progress = nullptr;
  std::function<void(const XmlDocument&)> on_start;  // Called for each run, on its thread.

  // A failure that the flow of the jobs loses sight of. It fails the root run all the same.
  void add_lost_failure(const Error& error);
  size_t lost_failure_count() const { return lost_count_; }
  // The first few.
  std::vector<Error> lost_failures() const;

 private:
  mutable std::mutex mutex_;
  std::vector<Error> lost_;
  std::atomic<size_t> lost_count_ = 0;
};

// What the caller gives a run.
struct Invocation {
  NamedValues parameters;  // Set whether declared or not. An empty value of a declared one means its default.
  bool inherits_variables = true;
  std::vector<std::string> arguments;
  Result previous;
  Log* log = nullptr;  // Unset: the caller's.
};

struct Parameter {
  std::string name, default_value, description;
};

// Which jobs a variable is set in, seen from a job or from a step of the job's transformation.
enum class Scope { Job, ParentJob, RootJob, Jvm };

struct MappingLink;
class LogText;

// Where a date range starts if no run has ended before.
constexpr Date earliest_range_start{-2'208'992'400'000};

// A job or a transformation from its binding to its end: its variables, its place among the runs that called it, and
// the result that its steps build. Thread-safe.
class DocumentRun {
 public:
  DocumentRun(Family& family, DocumentRun* caller, std::shared_ptr<const XmlDocument> document, Invocation invocation);

  Family& family() const { return family_; }
  const Resources& resources() const { return resources_; }
  const XmlDocument& document() const { return *document_; }
  const Invocation& invocation() const { return invocation_; }
  bool is_job() const;
  // The name stored in the document.
  const std::string& name() const;
  Date start_time() const { return start_time_; }

  DocumentRun* caller() const { return caller_; }
  // The nearest job above it, or null.
  DocumentRun* parent_job() const;

  // As they are now.
  std::shared_ptr<const Variables> variables() const { return variables_.get(); }
  void set_variable(const std::string& name, const std::string& value) { variables_.set(name, value); }
  // Also in the jobs of the scope, and all runs between. False if a job that the scope names does not exist.
  bool set_variable(const std::string& name, const std::string& value, Scope scope);

  // Stopping a run stops those below it.
  void stop() { stop_.request_stop(); }
  std::stop_token stop_token() const { return stop_.get_token(); }

  // Whatever their timing, the rows and files of steps come out in the order of `step`, which is from next_order().
  size_t next_order() { return orders_++; }
  void add_rows(size_t step, const ResultRows& rows);
  void add_file(size_t step, ResultFile file);
  // The rows and files that were added.
  Result collected() const;

  // Set while it is bound as the inside of a mapping step.
  MappingLink* mapping = nullptr;
  // For log tables: the run's own batch, and the one that a job passes down.
  int64_t batch_id = 0, passed_batch_id = 0;
  std::optional<Date> last_end;  // Of the date range of the last run that succeeded.
  Date range_end;
  // Null unless it has a log table.
  const LogText* log_text() const { return log_text_.get(); }
  std::string channel;  // A UUID, for a job or a run with log tables.

 private:
  Variables initial_variables() const;
  Resources own_resources();

  Family& family_;
  DocumentRun* caller_;
  std::shared_ptr<const XmlDocument> document_;
  Invocation invocation_;
  std::shared_ptr<LogText> log_text_;
  Resources resources_;
  Date start_time_;
  SharedVariables variables_;
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> follows_caller_;
  std::atomic<size_t> orders_ = 0;
  mutable std::mutex mutex_;
  std::map<size_t, Result> collected_;
};

bool is_job(const XmlDocument& document);
std::vector<Parameter> declared_parameters(const XmlDocument& document);
// The same resources with another log.
Resources with_log(const Resources& resources, Log& log);
Date current_time();

}  // namespace samovar::kettle
