#include "server/schedule/definition.hpp"

#include "base/strings.hpp"
#include "server/schedule/cron.hpp"

namespace samovar::server {
namespace {

void require_range(const Json& object, const char* name, int64_t low, int64_t high) {
  const int64_t value = member_or(object, name, low);
  if (value < low || value > high) throw invalid("\"{}\" must be from {} to {}", name, low, high);
}

constexpr int64_t year_in_seconds = int64_t{366} * 24 * 3600;

}  // namespace

const Members& run_option_members() {
  static const Members members = {
      {"level", "nothing|error|minimal|basic|detailed|debug|rowlevel", "How much is logged. The default is basic."},
      {"engine", "local|spark", "Where it runs. The default is local; spark needs a server with --master."},
      {"time_limit", "integer", "Seconds after which the run is stopped and fails."},
      {"retries", "integer", "How often a failed run is tried again."},
      {"retry_delay", "integer", "Seconds before the first retry, doubled for each further one. The default is 60."}};
  return members;
}

const Members& schedule_members() {
  static const Members members =
      run_option_members() +
      Members{{"name*", "string", "Its name."},
              {"document*", "string", "What it runs."},
              {"cron", "string", "Fires at the times of this cron expression."},
              {"zone", "string", "The time zone of `cron`. The default is the server's."},
              {"every", "integer", "Fires at this interval, in seconds."},
              {"file", "string", "Fires for each new or changed file that matches this pattern, such as inbox/*.csv."},
              {"file_parameter", "string", "The parameter that gets the file's path. The default is FILE."},
              {"after", "string", "Fires when a run of this document ends."},
              {"after_status", "succeeded|failed|any", "How that run must end. The default is succeeded."},
              {"parameters", "object", "Values by name."},
              {"table_file", "string", "A CSV file with a row of parameters for each run. It is read at each firing."},
              {"overlap", "skip|wait|allow",
               "What a firing does while the last run goes on. The default is skip; files and runs wait."},
              {"missed", "once|skip|all",
               "What becomes of firings that fell while the server was down. The default is once."},
              {"mail", "string", "Addresses to tell of a failure, with commas between them."},
              {"webhook", "string", "A URL that gets a failed run as JSON."},
              {"replaces_start", "boolean", "The schedule and the repeat of the job's START entry are ignored."},
              {"paused", "boolean", "It does not fire."}};
  return members;
}

void check_run_options(const Json& options) {
  require_range(options, "time_limit", 0, year_in_seconds);
  require_range(options, "retries", 0, 100);
  require_range(options, "retry_delay", 0, year_in_seconds);
}

void check_schedule(const Json& schedule, const Workspace& workspace) {
  check_members(schedule, schedule_members());
  check_run_options(schedule);
  const std::string name = schedule["name"];
  if (trimmed(name).empty() || name.size() > 200 || name.find('/') != std::string::npos)
    throw invalid("a schedule's name has 1 to 200 bytes, and no slash");
  if (schedule.count("cron") + schedule.count("every") + schedule.count("file") + schedule.count("after") != 1) {
    throw invalid("a schedule needs exactly one of \"cron\", \"every\", \"file\" and \"after\"");
  }
  require_range(schedule, "every", 1, year_in_seconds);
  if (schedule.contains("cron") && !next_firing(schedule, 0))
    throw invalid("the cron expression {} never fires", shown(text_member(schedule, "cron")));
  for (const char* document : {"document", "after"}) {
    if (schedule.contains(document)) workspace.resolve_document(schedule[document]);
  }
  for (const char* file : {"file", "table_file"}) {
    if (schedule.contains(file)) workspace.resolve_data(schedule[file]);
  }
  const std::string webhook = member_or(schedule, "webhook", std::string("http://"));
  if (!webhook.starts_with("http://") && !webhook.starts_with("https://") && !webhook.starts_with("${"))
    throw invalid("the webhook must be an http: or https: URL");
}

std::optional<int64_t> next_firing(const Json& schedule, int64_t after) {
  if (schedule.contains("cron")) return Cron(schedule["cron"], text_member(schedule, "zone")).next(after);
  if (schedule.contains("every")) return after + (schedule["every"].get<int64_t>() * 1000);
  return std::nullopt;
}

Json start_entry_trigger(const XmlElement& job) {
  for (const XmlElement* entry : job.all("entries/entry")) {
    if (!is_yes(entry->text_at("start"))) continue;
    const auto number = [&](const char* tag) { return parse_integer(entry->text_at(tag)).value_or(0); };
    const std::string time = fmt::format("{} {}", number("minutes"), number("hour"));
    switch (number("schedulerType")) {
      case 1:
        return {{"every", (number("intervalMinutes") * 60) + number("intervalSeconds")}};
      case 2:
        return {{"cron", time + " * * *"}};
      case 3:
        return {{"cron", fmt::format("{} * * {}", time, number("weekDay"))}};
      case 4:
        return {{"cron", fmt::format("{} {} * *", time, number("DayOfMonth"))}};
      default:
        break;
    }
  }
  return nullptr;
}

}  // namespace samovar::server
