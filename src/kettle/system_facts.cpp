#include "kettle/system_facts.hpp"

#include "connect/machine.hpp"
#include "data/column_builder.hpp"
#include "data/masks/field_masks.hpp"
#include "kettle/document_run.hpp"

namespace samovar::kettle {
namespace {

using Facts = std::initializer_list<std::pair<std::string_view, int64_t>>;

std::optional<int64_t> find(std::string_view name, Facts facts) {
  const auto* found = std::ranges::find(facts, name, &Facts::value_type::first);
  return found == facts.end() ? std::nullopt : std::optional(found->second);
}

Column text_or_null(std::string_view text) { return text.empty() ? Column(Type::String) : constant_text(text); }

// "yesterday start", "last week open end", "next quarter end"
std::optional<Date> calendar_bound(const std::string& name, Date now, const ValueSettings& settings) {
  std::vector<std::string> words = split(name, " ");
  std::optional<int64_t> offset = find(words[0], {{"yesterday", -1}, {"today", 0}, {"tomorrow", 1}});
  if (offset) words.insert(words.begin() + 1, "day");
  if (!offset) offset = find(words[0], {{"last", -1}, {"prev", -1}, {"this", 0}, {"next", 1}});
  if (!offset || words.size() < 3) return std::nullopt;
  const std::string& unit = words[1];
  const std::string bound = join({words.begin() + 2, words.end()}, " ");
  const bool is_us = unit == "week" && (bound == "start us" || bound == "end us");
  const bool is_open = unit == "week" && bound == "open end";
  if (bound != "start" && bound != "end" && !is_us && !is_open) return std::nullopt;

  // A period ends a millisecond before the next one starts.
  const bool is_end = !bound.starts_with("start");
  const auto periods = static_cast<int32_t>(*offset + (is_end ? 1 : 0));
  const TimeZone zone = zone_of({}, settings);
  const CivilTime today = to_civil(now, zone);
  CivilTime start{today.year, today.month, today.day};
  if (unit == "day") {
    start.day += periods;
  } else if (unit == "week") {
    const int first_weekday = is_us || is_open ? 1 : week_rules(LocaleId(settings.locale)).first_weekday;
    start.day += (7 * periods) - ((day_of_week(day_number(now, zone)) - first_weekday + 7) % 7) - (is_open ? 1 : 0);
  } else if (const auto months = find(unit, {{"month", 1}, {"quarter", 3}, {"year", 12}})) {
    start.month += static_cast<int32_t>((periods * *months) - ((today.month - 1) % *months));
    start.day = 1;
  } else {
    return std::nullopt;
  }
  return Date{from_civil(start, zone).millis - (is_end ? 1 : 0)};
}

std::optional<Column> previous_result_fact(std::string_view name, const Result& result) {
  if (name == "result" || name == "is stopped") return constant_column(name == "result" && result.is_true);
  if (name == "log text") return text_or_null(result.log_text);
  const LineCounts& lines = result.lines;
  const auto number = find(name, {{"exist status", result.exit_status},
                                  {"entry nr", result.entry_nr},
                                  {"nr errors", result.errors},
                                  {"nr lines input", lines.input},
                                  {"nr lines output", lines.output},
                                  {"nr lines read", lines.read},
                                  {"nr lines updated", lines.updated},
                                  {"nr lines written", lines.written},
                                  {"nr lines deleted", lines.deleted},
                                  {"nr lines rejected", lines.rejected},
                                  {"nr rows", result.rows.size()},
                                  {"nr files", result.files.size()},
                                  {"nr files retrieved", lines.files_retrieved}});
  return number ? std::optional(constant_column(*number)) : std::nullopt;
}

// The memory budget stands in for the JVM's heap.
std::optional<Column> machine_fact(std::string_view name, const RunContext& run) {
  if (name == "hostname" || name == "hostname real") return constant_text(host_name());
  if (name == "ip address") return constant_text(ip_address());
  const MachineUsage usage = machine_usage();
  const auto budget = std::max(static_cast<int64_t>(run.memory.limit()), usage.process_resident);
  const auto number = find(name, {{"current pid", usage.process_id},
                                  {"jvm max memory", budget},
                                  {"jvm total memory", budget},
                                  {"jvm free memory", budget - usage.process_resident},
                                  {"jvm available memory", budget - usage.process_resident},
                                  {"available processors", run.threads},
                                  {"jvm cpu time", usage.cpu_millis},
                                  {"total physical memory size", usage.memory},
                                  {"total swap space size", usage.swap},
                                  {"committed virtual memory size", usage.process_virtual},
                                  {"free physical memory size", usage.free_memory},
                                  {"free swap space size", usage.free_swap}});
  return number ? std::optional(constant_column(*number)) : std::nullopt;
}

// From the end of the last run that the log table knows, or else from 1900, until this run's start.
std::optional<Column> range_fact(std::string_view name, const DocumentRun& run) {
  const DocumentRun* subject = &run;
  if (name.starts_with("job ")) {
    name.remove_prefix(4);
    subject = run.parent_job();
    while (subject != nullptr && subject->parent_job() != nullptr) subject = subject->parent_job();
  }
  if (name != "start date range" && name != "end date range") return std::nullopt;
  if (subject == nullptr) return Column(Type::Date);
  if (name == "end date range") return constant_column(subject->range_end);
  return constant_column(subject->last_end.value_or(earliest_range_start));
}

std::optional<Column> document_fact(std::string_view name, const StepContext& step) {
  const DocumentRun& run = step.transformation();
  const XmlElement& root = run.document().root;
  if (name == "system date (fixed)") return constant_column(run.start_time());
  if (name == "transformation name") return text_or_null(run.name());
  if (name == "transformation file name") return constant_text(run.document().path);
  if (name == "user modified") return text_or_null(root.text_at("info/modified_user"));
  if (name == "kettle version" || name == "kettle build version")
    return text_or_null(step.variables().get("Internal.Kettle.Version"));
  if (name == "kettle build date") return Column(Type::Date);
  if (name == "date modified") {
    const auto time = date_mask(Type::Date, {.mask = "yyyy/MM/dd HH:mm:ss.SSS"}, step.settings())
                          .read(root.text_at("info/modified_date"));
    return time ? constant_column(time->date) : Column(Type::Date);
  }
  if (constexpr std::string_view prefix = "command line argument "; name.starts_with(prefix)) {
    const std::vector<std::string>& arguments = run.invocation().arguments;
    const auto position = static_cast<size_t>(parse_integer(name.substr(prefix.size())).value_or(0) - 1);
    return text_or_null(position < arguments.size() ? arguments[position] : "");
  }
  if (constexpr std::string_view prefix = "previous result "; name.starts_with(prefix)) {
    return previous_result_fact(name.substr(prefix.size()), run.invocation().previous);
  }
  const auto number = find(
      name, {{"copy of step", step.copy().number}, {"batch id", run.batch_id}, {"job batch id", run.passed_batch_id}});
  return number ? std::optional(constant_column(*number)) : range_fact(name, run);
}

}  // namespace

Expr system_fact(std::string_view name, const StepContext& step) {
  const std::string folded = fold_case(name);
  if (folded == "system date (variable)") {
    return call("now", Type::Date, Purity::Volatile, {},
                [](std::span<const Column>, size_t, RowErrors&) { return constant_column(current_time()); });
  }
  if (const auto value = document_fact(folded, step)) return constant(*value);
  if (const auto date = calendar_bound(folded, step.transformation().start_time(), step.settings())) {
    return constant(constant_column(*date));
  }
  if (const auto value = machine_fact(folded, step.run())) return constant(*value);
  throw unsupported("the system information {} is not supported", shown(name));
}

}  // namespace samovar::kettle
