#include "data/masks/date_fields.hpp"

#include <algorithm>

namespace samovar {

using enum DateField;

int64_t date_field(DateField field, int64_t wall, CivilDate date, WeekRules weeks) {
  const int64_t day = floor_div(wall, millis_per_day);
  const int64_t millis = ((wall % millis_per_day) + millis_per_day) % millis_per_day;
  switch (field) {
    case Era:
      return date.year > 0 ? 1 : 0;
    case Year:
      return date.year > 0 ? date.year : 1 - date.year;
    case WeekYear:
      return week_of_year(day, weeks).year;
    case Month:
      return date.month;
    case WeekOfYear:
      return week_of_year(day, weeks).number;
    case WeekOfMonth:
      return week_of_month(day, weeks);
    case DayOfYear:
      return day_of_year(day);
    case Day:
      return date.day;
    case Weekday:
      return day_of_week(day);
    case WeekdayInMonth:
      return ((date.day - 1) / 7) + 1;
    case HalfOfDay:
      return millis / 43'200'000;
    case HourOfHalf:
      return millis / 3'600'000 % 12;
    case Hour:
      return millis / 3'600'000;
    case Minute:
      return millis / 60'000 % 60;
    case Second:
      return millis / 1000 % 60;
    case Millisecond:
      break;
  }
  return millis % 1000;
}

int DateFields::order_of_both(DateField a, DateField b) const {
  return order(a) == 0 || order(b) == 0 ? 0 : std::max(order(a), order(b));
}

int64_t DateFields::day_in_week(int64_t first_day, int64_t week) const {
  const int64_t into_week = (get(Weekday, weeks_.first_weekday) - weeks_.first_weekday) % 7;
  return start_of_first_week(first_day, weeks_) + (7 * (week - 1)) + ((into_week + 7) % 7);
}

int64_t DateFields::weekday_in_month(int64_t year, int64_t month) const {
  // A negative count goes back from the end of the month.
  const int64_t count = get(WeekdayInMonth, 1);
  const int64_t from =
      count >= 0 ? day_number(year, month, 1) + (7 * (count - 1)) : day_number(year, month + 1, 1) + (7 * count);
  return from + ((((get(Weekday, weeks_.first_weekday) - day_of_week(from)) % 7) + 7) % 7);
}

int64_t DateFields::day() const {
  if (order(WeekYear) > order(Year)) return day_in_week(day_number(get(WeekYear, 0), 1, 1), get(WeekOfYear, 1));
  const int64_t year = get(Era, 1) == 1 ? get(Year, 1970) : 1 - get(Year, 1970);
  const int64_t month = get(Month, 1);
  int by_week_of_month = order_of_both(WeekOfMonth, Weekday);
  int by_weekday = order_of_both(WeekdayInMonth, Weekday);
  int latest =
      std::max({order(Day), order(DayOfYear), by_week_of_month, by_weekday, order_of_both(WeekOfYear, Weekday)});
  if (latest == 0) {
    by_week_of_month = order(WeekOfMonth);
    by_weekday = std::max(order(WeekdayInMonth), order(Weekday));
    latest = std::max({by_week_of_month, by_weekday, order(WeekOfYear)});
  }
  if (latest == order(Day)) return day_number(year, month, get(Day, 1));
  if (latest == order(DayOfYear)) return day_number(year, 1, 1) + get(DayOfYear, 1) - 1;
  if (latest == by_week_of_month &&
      order(WeekOfMonth) >= std::max(order(WeekOfYear), latest == by_weekday ? order(WeekdayInMonth) : 0)) {
    return day_in_week(day_number(year, month, 1), get(WeekOfMonth, 1));
  }
  if (latest == by_weekday && order(WeekdayInMonth) >= order(WeekOfYear)) return weekday_in_month(year, month);
  return day_in_week(day_number(year, 1, 1), get(WeekOfYear, 1));
}

std::optional<int64_t> DateFields::wall_time() const {
  const bool by_half = order(Hour) == 0 || order_of_both(HourOfHalf, HalfOfDay) > order(Hour);
  const int64_t hour = by_half ? get(HourOfHalf, 0) + (12 * get(HalfOfDay, 0)) : get(Hour, 0);
  const int64_t seconds = (((hour * 60) + get(Minute, 0)) * 60) + get(Second, 0);
  const Int128 wall = (Int128{day()} * millis_per_day) + (seconds * 1000) + get(Millisecond, 0);
  if (wall != static_cast<int64_t>(wall)) return std::nullopt;
  return static_cast<int64_t>(wall);
}

bool DateFields::agree_with(int64_t wall) const {
  const CivilDate date = civil_date(floor_div(wall, millis_per_day));
  const bool by_week_year = order(WeekYear) > order(Year);
  for (size_t index = 0; index < field_count; ++index) {
    const auto field = static_cast<DateField>(index);
    // A week year overrides the month and the day, so `YYYY-MM-dd` reads as the start of week 1.
    const bool overridden = by_week_year ? field == Year || field == Month || field == Day : field == WeekYear;
    if (order_[index] != 0 && !overridden && values_[index] != date_field(field, wall, date, weeks_)) return false;
  }
  return true;
}

}  // namespace samovar
