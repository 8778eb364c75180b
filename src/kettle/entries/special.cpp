#include "data/masks/field_masks.hpp"
#include "kettle/entry.hpp"

namespace samovar::kettle {
namespace {

enum class Schedule { None, Interval, Daily, Weekly, Monthly };

struct Options {
  bool is_start = false, repeats = false;
  Schedule schedule = Schedule::None;
  int interval_seconds = 0, interval_minutes = 0, hour = 0, minute = 0, weekday = 0, day = 0;

  static void describe(OptionSet<Options>& set) {
    using enum Schedule;
    set.add("start", &Options::is_start).doc("Y for START, N for a Dummy.");
    set.add("repeat", &Options::repeats).doc("Runs the job again and again, until it is stopped.");
    set.add("schedulerType", &Options::schedule,
            {{"0", None}, {"1", Interval}, {"2", Daily}, {"3", Weekly}, {"4", Monthly}})
        .lenient()
        .doc("What START waits for: nothing, an interval, or a time of the day, week or month.");
    set.add("intervalSeconds", &Options::interval_seconds).doc("Seconds of the interval.");
    set.add("intervalMinutes", &Options::interval_minutes).doc("Minutes of the interval.");
    set.add("hour", &Options::hour).doc("Hour, in local time.");
    set.add("minutes", &Options::minute).doc("Minute.");
    set.add("weekDay", &Options::weekday).doc("Day of the week; 0 is Sunday.");
    set.add("DayOfMonth", &Options::day).doc("Day of the month.");
  }
};

// As in Kettle, the seconds are those of now.
Date next_start(const Options& options, Date now, const ValueSettings& settings) {
  if (options.schedule == Schedule::Interval) {
    return {now.millis + (1000 * (options.interval_seconds + (int64_t{60} * options.interval_minutes)))};
  }
  const TimeZone zone = zone_of({}, settings);
  CivilTime time = to_civil(now, zone);
  time.hour = options.hour;
  time.minute = options.minute;
  if (options.schedule == Schedule::Weekly) time.day += (options.weekday + 8 - day_of_week(day_number(now, zone))) % 7;
  if (options.schedule == Schedule::Monthly) time.day = options.day;
  if (from_civil(time, zone) > now) return from_civil(time, zone);
  if (options.schedule == Schedule::Monthly) return add_months(from_civil(time, zone), 1, zone);
  time.day += options.schedule == Schedule::Weekly ? 7 : 1;
  return from_civil(time, zone);
}

bool run(const Options& options, EntryContext& entry) {
  if (!options.is_start) return entry.result.is_true;
  if (options.schedule == Schedule::None) return true;
  const Date now = current_time();
  const std::chrono::milliseconds wait(next_start(options, now, entry.settings()).millis - now.millis);
  entry.log(LogLevel::Basic, fmt::format("Sleeping: {} minutes (sleep time={})", wait.count() / 60'000, wait.count()));
  entry.sleep(wait);
  return true;
}

const Entry registration =
    define_entry("SPECIAL", run)
        .only_reports()
        .doc("START, or a Dummy that passes the result on. Only unconditional hops leave either.");

}  // namespace
}  // namespace samovar::kettle
