#include "kettle/execution_results.hpp"

#include "base/spill_file.hpp"
#include "data/column_builder.hpp"

namespace samovar::kettle {
namespace {

struct Fact {
  const std::string& name;
  int length;
  Column value;
};

std::vector<Fact> facts_of(const ExecutionResults& names, const Result& outcome, int64_t millis) {
  const auto count = [](const std::string& name, int64_t value) { return Fact{name, 9, constant_column(value)}; };
  const LineCounts& lines = outcome.lines;
  return {{names.time, 15, constant_column(millis)},
          {names.result, -1, constant_column(outcome.is_true)},
          count(names.errors, outcome.errors),
          count(names.read, lines.read),
          count(names.written, lines.written),
          count(names.input, lines.input),
          count(names.output, lines.output),
          count(names.rejected, lines.rejected),
          count(names.updated, lines.updated),
          count(names.deleted, lines.deleted),
          count(names.files_retrieved, lines.files_retrieved),
          {names.exit_status, 3, constant_column<int64_t>(outcome.exit_status)},
          {names.log_text, -1, constant_text(outcome.log_text)},
          {names.log_channel, 50, constant_text(unique_suffix())}};
}

}  // namespace

void ExecutionResults::describe(OptionSet<ExecutionResults>& set) {
  using T = ExecutionResults;
  set.add("execution_result_target_step", &T::target).doc("The step that gets a row about each run.");
  set.add("execution_time_field", &T::time).doc("Its field for the milliseconds.");
  set.add("execution_result_field", &T::result).doc("For true or false.");
  set.add("execution_errors_field", &T::errors).doc("For the number of errors.");
  set.add("execution_lines_read_field", &T::read).doc("For the lines read.");
  set.add("execution_lines_written_field", &T::written).doc("For the lines written.");
  set.add("execution_lines_input_field", &T::input).doc("For the lines of input.");
  set.add("execution_lines_output_field", &T::output).doc("For the lines of output.");
  set.add("execution_lines_rejected_field", &T::rejected).doc("For the lines rejected.");
  set.add("execution_lines_updated_field", &T::updated).doc("For the lines updated.");
  set.add("execution_lines_deleted_field", &T::deleted).doc("For the lines deleted.");
  set.add("execution_files_retrieved_field", &T::files_retrieved).doc("For the files retrieved.");
  set.add("execution_exit_status_field", &T::exit_status).doc("For the last script's exit status.");
  set.add("execution_log_text_field", &T::log_text).doc("For the log.");
  set.add("execution_log_channelid_field", &T::log_channel).doc("For a unique id.");
}

Schema ExecutionResults::schema() const {
  Schema fields;
  for (const auto& [name, length, value] : facts_of(*this, {}, 0)) {
    if (!name.empty()) fields.append({name, value.type(), {.length = length, .precision = length < 0 ? -1 : 0}});
  }
  return fields;
}

Batch ExecutionResults::row(const Result& outcome, int64_t millis) const {
  Batch batch{.rows = 1};
  for (const Fact& fact : facts_of(*this, outcome, millis)) {
    if (!fact.name.empty()) batch.columns.push_back(fact.value);
  }
  return batch;
}

}  // namespace samovar::kettle
