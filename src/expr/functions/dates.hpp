#pragma once

#include "data/time/calendar.hpp"
#include "expr/expression.hpp"

// Dates, not timestamps, in and out. Amounts and results are integers.
namespace samovar::fn {

// Months count from 1. The weekday is 1 for Sunday.
enum class DatePart {
  Year,
  Quarter,
  Month,
  Day,
  DayOfYear,
  Weekday,
  Week,
  WeekYear,
  Hour,
  Minute,
  Second,
  Millisecond
};
enum class DateUnit { Millisecond, Second, Minute, Hour, Day, Week, Month, Year };

int64_t date_part(DatePart part, Date date, const TimeZone& zone, WeekRules weeks = {});
Expr date_part(DatePart part, const Expr& date, const TimeZone& zone, WeekRules weeks = {});

// As Java's Calendar.add: days and longer units keep the time of day.
Date add_to_date(Date date, int64_t amount, DateUnit unit, const TimeZone& zone);
Expr add_to_date(const Expr& date, const Expr& amount, DateUnit unit, const TimeZone& zone);

// Whole units, at most weeks, between what the zone's clocks showed.
int64_t clock_difference(Date from, Date to, DateUnit unit, const TimeZone& zone);
Expr clock_difference(const Expr& from, const Expr& to, DateUnit unit, const TimeZone& zone);

// The days from Monday to Friday on which the earlier date's time of day falls within the span, both ends included.
// Negative if `from` is the later.
int64_t working_days(Date from, Date to, const TimeZone& zone);
Expr working_days(const Expr& from, const Expr& to, const TimeZone& zone);

Expr start_of_day(const Expr& date, const TimeZone& zone);
// The time at which a row is computed.
Expr now();

}  // namespace samovar::fn
