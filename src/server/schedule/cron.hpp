#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

namespace samovar::server {

// Five fields as in crontab, or six with seconds first as in Spring and Quartz. docs/schedules.md has the syntax.
class Cron {
 public:
  // Throws for a wrong expression or zone. Without a zone it is this machine's.
  Cron(const std::string& expression, std::string zone);

  // The first time after this one, in milliseconds. A time that daylight saving skips fires when the clocks jump, and
  // one that it repeats fires once, unless every hour is wanted.
  std::optional<int64_t> next(int64_t after) const;

 private:
  using Set = std::bitset<64>;
  // A day that depends on the month's length or weekdays.
  struct Special {
    enum Kind { FromLast, NearestWeekday, LastWeekday, Nth, LastOf } kind;
    int day = 0, number = 0;
  };

  void read_days(const std::string& days, const std::string& weekdays);
  bool has_day(int year, int month, int day) const;

  std::string zone_;
  Set seconds_ = 1, minutes_, hours_, days_, months_, weekdays_;
  std::vector<Special> specials_;
  bool needs_both_days_ = false;
};

}  // namespace samovar::server
