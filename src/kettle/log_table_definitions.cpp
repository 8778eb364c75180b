#include <algorithm>
#include <cstdlib>

#include "base/strings.hpp"
#include "document/xml.hpp"
#include "kettle/connections.hpp"
#include "kettle/log_tables.hpp"

namespace samovar::kettle {
namespace {

using Kind = LogTable::Kind;

// The ids of a table's columns. Those behind a minus are off unless the document turns them on.
std::string default_ids(Kind kind, bool is_job) {
  const std::string lines = "LINES_READ LINES_WRITTEN LINES_UPDATED LINES_INPUT LINES_OUTPUT LINES_REJECTED ERRORS";
  switch (kind) {
    case Kind::Run:
      return fmt::format(
          "{} STATUS {} STARTDATE ENDDATE LOGDATE DEPDATE REPLAYDATE LOG_FIELD -EXECUTING_SERVER -EXECUTING_USER "
          "{}-CLIENT",
          is_job ? "ID_JOB CHANNEL_ID JOBNAME" : "ID_BATCH CHANNEL_ID TRANSNAME", lines,
          is_job ? "-START_JOB_ENTRY " : "");
    case Kind::Steps:
      return "ID_BATCH CHANNEL_ID LOG_DATE TRANSNAME STEPNAME STEP_COPY " + lines + " -LOG_FIELD";
    case Kind::Entries:
      return "ID_BATCH CHANNEL_ID LOG_DATE JOBNAME JOBENTRYNAME " + lines +
             " RESULT NR_RESULT_ROWS NR_RESULT_FILES -LOG_FIELD -COPY_NR";
    case Kind::Performance:
      return "ID_BATCH SEQ_NR LOGDATE TRANSNAME STEPNAME STEP_COPY " + lines + " INPUT_BUFFER_ROWS OUTPUT_BUFFER_ROWS";
    case Kind::Metrics:
      return "ID_BATCH CHANNEL_ID LOG_DATE METRICS_DATE METRICS_CODE METRICS_DESCRIPTION METRICS_SUBJECT METRICS_TYPE "
             "METRICS_VALUE";
    default:
      return "ID_BATCH CHANNEL_ID LOG_DATE LOGGING_OBJECT_TYPE OBJECT_NAME OBJECT_COPY REPOSITORY_DIRECTORY FILENAME "
             "OBJECT_ID "
             "OBJECT_REVISION PARENT_CHANNEL_ID ROOT_CHANNEL_ID";
  }
}

Field field_for(const std::string& id, Kind kind) {
  const bool is_count = id.starts_with("ID_") || id.starts_with("LINES_") || id.starts_with("NR_") ||
                        id.ends_with("_NR") || id.ends_with("_ROWS") || id == "ERRORS" || id == "STEP_COPY" ||
                        id == "METRICS_VALUE";
  Field field{id, is_count               ? Type::Integer
                  : id.ends_with("DATE") ? Type::Date
                  : id == "RESULT"       ? Type::Boolean
                                         : Type::String};
  if (field.type == Type::String && id != "LOG_FIELD") field.format.length = 255;
  if (kind == Kind::Entries && id.starts_with("JOB")) field.name = id == "JOBNAME" ? "TRANSNAME" : "STEPNAME";
  return field;
}

// `old` holds the settings of a document from before Kettle 4.
std::vector<LogTable::Column> columns_of(Kind kind, bool is_job, const XmlElement* element, const XmlElement* old) {
  std::vector<LogTable::Column> columns;
  for (const std::string& word : split(default_ids(kind, is_job), " ")) {
    const std::string id = word.substr(word.starts_with('-') ? 1 : 0);
    Field field = field_for(id, kind);
    bool is_enabled = word == id;
    for (const XmlElement* listed : element == nullptr ? std::vector<const XmlElement*>() : element->all("field")) {
      if (listed->text_at("id") != id) continue;
      is_enabled = is_yes(listed->text_at("enabled"));
      if (!listed->text_at("name").empty()) field.name = listed->text_at("name");
    }
    if (old != nullptr) {
      if (id == "CHANNEL_ID" || id == "LINES_REJECTED") is_enabled = false;
      if (id.starts_with("ID_")) is_enabled = is_yes(old->text_at("use_batchid"));
      if (id == "LOG_FIELD") is_enabled = is_yes(old->text_at("use_logfield")) || is_yes(old->text_at("USE_LOGFIELD"));
    }
    if (is_enabled) columns.push_back({id, field});
  }
  return columns;
}

}  // namespace

const LogTable::Column* LogTable::find(std::string_view id) const {
  const auto found = std::ranges::find(columns, id, &Column::id);
  return found == columns.end() ? nullptr : &*found;
}

db::TableDesign LogTable::design() const {
  db::TableDesign design{name};
  for (const Column& column : columns) {
    design.add(column.field.name, column.field);
    if (column.id.starts_with("ID_")) design.lookup_columns = {column.field.name};
  }
  return design;
}

bool may_have_log_table(const XmlDocument& document, const Variables& inherited) {
  const auto tags = {"job-log-table/table", "logtable", "info/log/trans-log-table/table", "info/log/table"};
  return inherited.find(is_job(document) ? "KETTLE_JOB_LOG_TABLE" : "KETTLE_TRANS_LOG_TABLE") != nullptr ||
         std::ranges::any_of(tags, [&](const char* tag) { return !document.root.text_at(tag).empty(); });
}

std::vector<LogTable> log_tables(const DocumentRun& run) {
  const XmlDocument& document = run.document();
  const std::shared_ptr<const Variables> state = run.variables();
  const Variables& variables = *state;
  const bool job = is_job(document);
  const XmlElement* parent = job ? &document.root : document.root.find("info/log");
  std::vector<LogTable> tables;
  const auto add = [&](Kind kind, std::string_view tag, std::string_view word) {
    const XmlElement* element = parent == nullptr ? nullptr : parent->find(tag);
    const XmlElement* old = element == nullptr && kind == Kind::Run ? parent : nullptr;
    const auto setting = [&](std::string_view name, std::string_view variable) {
      std::string text = element == nullptr ? "" : element->text_at(name);
      if (old != nullptr) text = old->text_at((job ? "log" : "") + std::string(name));
      return text.empty() && !variable.empty() ? variables.get(fmt::format("KETTLE_{}_LOG_{}", word, variable))
                                               : variables.expand(text);
    };
    LogTable table{kind, setting("connection", "DB"), {setting("schema", "SCHEMA"), setting("table", "TABLE")}};
    if (table.connection.empty() || table.name.table.empty()) return;
    // Kettle keeps no log on a connection that does not exist.
    if (!defines_connection(run, table.connection, variables)) return;
    const bool is_old = old != nullptr && !old->text_at(job ? "logtable" : "table").empty();
    table.columns = columns_of(kind, job, element, is_old ? old : nullptr);
    table.days_kept = std::strtod(setting("timeout_days", "").c_str(), nullptr);
    table.most_lines = parse_integer(setting("size_limit_lines", ""))
                           .value_or(parse_integer(variables.get("KETTLE_LOG_SIZE_LIMIT")).value_or(0));
    table.interval = parse_integer(setting("interval", "")).value_or(0);
    tables.push_back(std::move(table));
  };
  add(Kind::Run, job ? "job-log-table" : "trans-log-table", job ? "JOB" : "TRANS");
  job ? add(Kind::Entries, "jobentry-log-table", "JOBENTRY") : add(Kind::Steps, "step-log-table", "STEP");
  if (is_yes(document.root.text_at("info/capture_step_performance")))
    add(Kind::Performance, "perf-log-table", "TRANS_PERFORMANCE");
  add(Kind::Channels, "channel-log-table", "CHANNEL");
  if (!job) add(Kind::Metrics, "metrics-log-table", "METRICS");
  return tables;
}

}  // namespace samovar::kettle
