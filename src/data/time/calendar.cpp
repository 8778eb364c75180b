#include "data/time/calendar.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace samovar {
namespace {

constexpr int64_t julian_epoch = -719'470;  // 1 March of the year 0.

int64_t julian_day_number(int64_t year, int64_t month, int64_t day) {
  const int64_t since_march = (month + 9) % 12;
  return julian_epoch + floor_div<int64_t>(1461 * (year - (month <= 2 ? 1 : 0)), 4) + (((153 * since_march) + 2) / 5) +
         day - 1;
}

CivilDate julian_date(int64_t day_number) {
  const auto year = floor_div<int64_t>((4 * (day_number - julian_epoch)) + 3, 1461);
  const int64_t days = day_number - julian_day_number(year, 3, 1);
  const int64_t since_march = ((5 * days) + 2) / 153;
  return {static_cast<int32_t>(year + (since_march >= 10 ? 1 : 0)), static_cast<int32_t>(((since_march + 2) % 12) + 1),
          static_cast<int32_t>(days - (((153 * since_march) + 2) / 5) + 1)};
}

int64_t in_range(Int128 millis) {
  if (millis != static_cast<int64_t>(millis)) throw invalid("a date is out of range");
  return static_cast<int64_t>(millis);
}

}  // namespace

int64_t day_number(int64_t year, int64_t month, int64_t day) {
  const auto carry = floor_div<int64_t>(month - 1, 12);
  year += carry;
  month -= 12 * carry;
  if (year >= 1582) {
    const int64_t gregorian = gregorian_day_number(year, month, 1) + day - 1;
    if (gregorian >= first_gregorian_day) return gregorian;
  }
  return julian_day_number(year, month, day);
}

CivilDate civil_date(int64_t day_number) {
  return day_number >= first_gregorian_day ? gregorian_date(day_number) : julian_date(day_number);
}

CivilTime to_civil(Date instant, const TimeZone& zone) {
  const int64_t wall = zone.to_wall(instant);
  const CivilDate date = civil_date(floor_div(wall, millis_per_day));
  const auto millis = static_cast<int32_t>(((wall % millis_per_day) + millis_per_day) % millis_per_day);
  return {date.year, date.month, date.day, millis / 3'600'000, millis / 60'000 % 60, millis / 1000 % 60, millis % 1000};
}

Date from_civil(const CivilTime& time, const TimeZone& zone) {
  const int64_t seconds = (((int64_t{time.hour} * 60) + time.minute) * 60) + time.second;
  const Int128 midnight = Int128{day_number(time.year, time.month, time.day)} * millis_per_day;
  return zone.from_wall(in_range(midnight + (seconds * 1000) + time.millisecond));
}

int days_in_month(int32_t year, int32_t month) { return civil_date(day_number(year, month + 1, 1) - 1).day; }

int day_of_year(int64_t day) { return static_cast<int>(day - day_number(civil_date(day).year, 1, 1)) + 1; }

int64_t start_of_first_week(int64_t first_day, WeekRules rules) {
  const int days_before = (day_of_week(first_day) - rules.first_weekday + 7) % 7;
  return first_day - days_before + (7 - days_before < rules.days_in_first_week ? 7 : 0);
}

Week week_of_year(int64_t day, WeekRules rules) {
  for (int32_t year = civil_date(day).year + 1;; --year) {
    const int64_t start = start_of_first_week(day_number(year, 1, 1), rules);
    if (day >= start) return {year, static_cast<int32_t>((day - start) / 7) + 1};
  }
}

int week_of_month(int64_t day, WeekRules rules) {
  const CivilDate date = civil_date(day);
  return static_cast<int>(
             floor_div<int64_t>(day - start_of_first_week(day_number(date.year, date.month, 1), rules), 7)) +
         1;
}

Date add_days(Date instant, int64_t days, const TimeZone& zone) {
  const Date moved{in_range(instant.millis + (Int128{days} * millis_per_day))};
  const Date corrected{in_range(Int128{moved.millis} + zone.offset_at(instant) - zone.offset_at(moved))};
  // Java drops the correction when it would change the day, as it can where clocks skip midnight.
  return day_number(corrected, zone) == day_number(instant, zone) + days ? corrected : moved;
}

Date add_months(Date instant, int64_t months, const TimeZone& zone) {
  if (months == 0) return instant;
  in_range(Int128{months} * 31 * millis_per_day);
  CivilTime time = to_civil(instant, zone);
  const int64_t total = (int64_t{time.year} * 12) + time.month - 1 + months;
  time.year = static_cast<int32_t>(floor_div<int64_t>(total, 12));
  time.month = static_cast<int32_t>(total - (int64_t{time.year} * 12)) + 1;
  time.day = std::min(time.day, days_in_month(time.year, time.month));
  return from_civil(time, zone);
}

Date start_of_day(Date instant, const TimeZone& zone) {
  return zone.from_wall(in_range(Int128{day_number(instant, zone)} * millis_per_day));
}

}  // namespace samovar
