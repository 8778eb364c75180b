#include "expr/functions/dates.hpp"

#include <chrono>

#include "expr/lift.hpp"

namespace samovar::fn {
namespace {

constexpr std::array<int64_t, 6> unit_millis{1, 1000, 60'000, 3'600'000, millis_per_day, 7 * millis_per_day};

int64_t millis_of(DateUnit unit) { return unit_millis.at(static_cast<size_t>(unit)); }

[[gnu::always_inline]] inline CivilDate date_of(int64_t day) {
  return day >= first_gregorian_day && day < INT32_MAX ? gregorian_date(day) : civil_date(day);
}

// Of the days from Monday, 29 December 1969, up to `day`.
int64_t weekdays_before(int64_t day) {
  const int64_t weeks = floor_div<int64_t>(day + 3, 7);
  return (5 * weeks) + std::min<int64_t>(day + 3 - (7 * weeks), 5);
}

[[gnu::always_inline]] inline int64_t part_of(DatePart part, int64_t wall, WeekRules weeks) {
  const int64_t day = floor_div(wall, millis_per_day), time = wall - (day * millis_per_day);
  switch (part) {
    case DatePart::Year:
      return date_of(day).year;
    case DatePart::Quarter:
      return (date_of(day).month + 2) / 3;
    case DatePart::Month:
      return date_of(day).month;
    case DatePart::Day:
      return date_of(day).day;
    case DatePart::DayOfYear:
      return day_of_year(day);
    case DatePart::Weekday:
      return day_of_week(day);
    case DatePart::Week:
      return week_of_year(day, weeks).number;
    case DatePart::WeekYear:
      return week_of_year(day, weeks).year;
    case DatePart::Hour:
      return time / 3'600'000;
    case DatePart::Minute:
      return time / 60'000 % 60;
    case DatePart::Second:
      return time / 1000 % 60;
    default:
      return time % 1000;
  }
}

}  // namespace

int64_t date_part(DatePart part, Date date, const TimeZone& zone, WeekRules weeks) {
  return part_of(part, zone.to_wall(date), weeks);
}

Expr date_part(DatePart part, const Expr& date, const TimeZone& zone, WeekRules weeks) {
  constexpr std::array names{"year", "quarter",   "month", "day",    "day_of_year", "weekday",
                             "week", "week_year", "hour",  "minute", "second",      "millisecond"};
  return lift(
      names[static_cast<size_t>(part)], Purity::Total, [=](Date x) { return part_of(part, zone.to_wall(x), weeks); },
      date);
}

Date add_to_date(Date date, int64_t amount, DateUnit unit, const TimeZone& zone) {
  constexpr int64_t furthest = int64_t{1} << 53;
  const int64_t step = unit >= DateUnit::Month ? 366 * millis_per_day : millis_of(unit);
  if (amount > furthest / step || amount < -furthest / step) throw invalid("{} is too much to add to a date", amount);
  if (unit >= DateUnit::Month) return add_months(date, unit == DateUnit::Year ? amount * 12 : amount, zone);
  if (unit >= DateUnit::Day) return add_days(date, unit == DateUnit::Week ? amount * 7 : amount, zone);
  if (__builtin_add_overflow(date.millis, amount * step, &date.millis)) throw invalid("the date is out of range");
  return date;
}

Expr add_to_date(const Expr& date, const Expr& amount, DateUnit unit, const TimeZone& zone) {
  return lift(
      "add_to_date", Purity::Partial, [=](Date x, int64_t n) { return add_to_date(x, n, unit, zone); }, date, amount);
}

int64_t clock_difference(Date from, Date to, DateUnit unit, const TimeZone& zone) {
  return static_cast<int64_t>(static_cast<uint64_t>(zone.to_wall(to)) - zone.to_wall(from)) / millis_of(unit);
}

Expr clock_difference(const Expr& from, const Expr& to, DateUnit unit, const TimeZone& zone) {
  return lift(
      "clock_difference", Purity::Total, [=](Date a, Date b) { return clock_difference(a, b, unit, zone); }, from, to);
}

int64_t working_days(Date from, Date to, const TimeZone& zone) {
  if (from > to) return -working_days(to, from, zone);
  const int64_t first = day_number(from, zone);
  return weekdays_before(first + clock_difference(from, to, DateUnit::Day, zone) + 1) - weekdays_before(first);
}

Expr working_days(const Expr& from, const Expr& to, const TimeZone& zone) {
  return lift("working_days", Purity::Total, [=](Date a, Date b) { return working_days(a, b, zone); }, from, to);
}

Expr start_of_day(const Expr& date, const TimeZone& zone) {
  return lift("start_of_day", Purity::Total, [=](Date x) { return samovar::start_of_day(x, zone); }, date);
}

Expr now() {
  return call(
      "now", Type::Date, Purity::Volatile, {},
      [](std::span<const Column> /*arguments*/, size_t /*rows*/, RowErrors& /*errors*/) {
        using namespace std::chrono;
        return constant_column(Date{duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count()});
      });
}

}  // namespace samovar::fn
