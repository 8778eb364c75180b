#include "runner/report_file.hpp"

#include <array>
#include <cmath>

#include "data/column_builder.hpp"
#include "data/value_text.hpp"

namespace samovar {
namespace {

// Raised when a member is removed or changes its meaning.
constexpr int format_version = 1;

double rounded(double seconds) { return std::round(seconds * 1e6) / 1e6; }

JsonObject port_json(const StepCounts::Port& port) {
  return JsonObject().plain("port", port.number).plain("rows", port.rows).plain("bytes", port.bytes);
}

JsonObject step_json(const StepCounts& step, const RunReport& report) {
  JsonObject json;
  json.text("name", step.name).text("type", step.type).plain("copy", step.copy);
  json.plain("read", step.read).plain("written", step.written).plain("input", step.input).plain("output", step.output);
  json.plain("updated", step.updated).plain("rejected", step.rejected);
  json.plain("seconds", rounded(seconds_of(step, report)));
  json.plain("busy_seconds", rounded(std::chrono::duration<double>(step.busy_time).count()));
  json.objects("in", step.inputs, port_json);
  if (report.dialect == Dialect::Clover) json.plain("phase", step.phase).objects("out", step.outputs, port_json);
  return json;
}

JsonObject entry_json(const kettle::EntryCounts& entry) {
  JsonObject json;
  json.text("name", entry.name).text("type", entry.type).plain("runs", entry.runs).plain("failures", entry.failures);
  return json.plain("result", entry.is_true).plain("seconds", rounded(entry.seconds));
}

}  // namespace

JsonObject report_json(const RunReport& report) {
  static constexpr std::array kinds = {"transformation", "job", "graph"};
  JsonObject json;
  json.text("document", report.document).text("kind", kinds.at(static_cast<size_t>(report.dialect)));
  json.text("status", status_name(report.status)).text("start", plain_text(constant_column(report.start), 0));
  json.plain("seconds", rounded(report.seconds)).texts("parameters", report.parameter_names);
  json.objects("errors", report.errors, problem_json);
  if (report.dialect == Dialect::KettleJob) return json.objects("entries", report.entries, entry_json);
  json.objects("steps", report.steps, [&](const StepCounts& step) { return step_json(step, report); });
  return json.texts("files_written", report.files_written);
}

JsonObject report_json(const SweepReport& report) {
  JsonObject json;
  json.text("document", report.document).text("kind", "sweep");
  json.text("status", status_name(report.count(RunStatus::Succeeded) == report.rows.size() ? RunStatus::Succeeded
                                                                                           : RunStatus::Failed));
  json.text("start", plain_text(constant_column(report.start), 0)).plain("seconds", rounded(report.seconds));
  return json.objects("rows", report.rows, [](const RowOutcome& row) {
    JsonObject outcome;
    outcome.plain("row", row.number).text("name", row.label).text("status", status_name(row.status));
    return outcome.plain("seconds", rounded(row.seconds))
        .text("log", row.log_file)
        .objects("errors", row.errors, problem_json);
  });
}

ReportFile::ReportFile(const std::string& path) : sink_(files_.create(files_.resolve(path), {})) {}

void ReportFile::write(JsonObject report) {
  sink_->write(report.plain("format_version", format_version).finish() + '\n');
  sink_->close();
  files_.publish();
}

}  // namespace samovar
