#pragma once

// Java's GregorianCalendar: Julian until 4 October 1582, which 15 October follows.
// A "day number" counts days since 1970-01-01. Months count from 1, and the year 0 is 1 BC.

#include "data/scalars.hpp"
#include "data/time/time_zone.hpp"

namespace samovar {

constexpr int64_t first_gregorian_day = -141'427;

struct CivilDate {
  int32_t year = 1970, month = 1, day = 1;
  bool operator==(const CivilDate&) const = default;
};

struct CivilTime {
  int32_t year = 1970, month = 1, day = 1;
  int32_t hour = 0, minute = 0, second = 0, millisecond = 0;
  bool operator==(const CivilTime&) const = default;
};

// Weekdays are Java's: 1 is Sunday and 7 is Saturday.
struct WeekRules {
  int first_weekday = 1;
  int days_in_first_week = 1;
};
constexpr WeekRules iso_weeks{2, 4};

struct Week {
  int32_t year, number;
};

// The Gregorian calendar alone, for years from 1. These follow Neri and Schneider's Euclidean affine functions.
constexpr int64_t gregorian_day_number(uint64_t year, uint32_t month, uint32_t day) {
  const uint32_t early = month <= 2 ? 1 : 0;
  year -= early;
  const uint64_t century = year / 100;
  const uint32_t month_start = ((979 * (month + (12 * early))) - 2919) / 32;
  return static_cast<int64_t>((1461 * year / 4) - century + (century / 4) + month_start + day) - 719'469;
}

constexpr CivilDate gregorian_date(int64_t day_number) {
  const uint64_t quarters = (4 * static_cast<uint64_t>(day_number + 719'468)) + 3;
  const uint64_t years = ((quarters % 146'097) | 3) * 2'939'745;
  const uint32_t since_march = static_cast<uint32_t>(years) / 2'939'745 / 4;
  const uint32_t months = (2141 * since_march) + 197'913;
  const uint32_t early = since_march >= 306 ? 1 : 0;
  return {static_cast<int32_t>((100 * (quarters / 146'097)) + (years >> 32) + early),
          static_cast<int32_t>((months >> 16) - (12 * early)), static_cast<int32_t>(((months & 0xFFFF) / 2141) + 1)};
}

// Months and days out of range roll over.
int64_t day_number(int64_t year, int64_t month, int64_t day);
CivilDate civil_date(int64_t day_number);

// The day number of what the zone's calendars show.
inline int64_t day_number(Date instant, const TimeZone& zone) {
  return floor_div(zone.to_wall(instant), millis_per_day);
}
CivilTime to_civil(Date instant, const TimeZone& zone);
// Fields out of range roll over, and a time that the zone skips moves forward.
Date from_civil(const CivilTime& time, const TimeZone& zone);

int days_in_month(int32_t year, int32_t month);
constexpr int day_of_week(int64_t day_number) { return static_cast<int>((((day_number + 4) % 7) + 7) % 7) + 1; }
int day_of_year(int64_t day_number);

// The first day of week 1 of the month or year that starts on `first_day`.
int64_t start_of_first_week(int64_t first_day, WeekRules rules);
Week week_of_year(int64_t day_number, WeekRules rules);
// 0 for days before the month's first week.
int week_of_month(int64_t day_number, WeekRules rules);

// Both keep the time of day across a change of clocks, and throw Error when the result is out of range.
Date add_days(Date instant, int64_t days, const TimeZone& zone);
// A day past the end of the new month becomes its last.
Date add_months(Date instant, int64_t months, const TimeZone& zone);
Date start_of_day(Date instant, const TimeZone& zone);

}  // namespace samovar
