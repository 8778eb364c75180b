#include "expr/functions/dates.hpp"

#include "data/masks/field_masks.hpp"
#include "expr/convert.hpp"
#include "expr/functions/compiled.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/masked.hpp"
#include "kettle/calculator/calculation.hpp"

namespace samovar::kettle::calculator {
namespace {

using fn::DatePart;
using fn::DateUnit;

Function part(std::string_view code, DatePart wanted, std::optional<WeekRules> weeks = {}) {
  return {code, Type::Integer, [=](const Call& call) {
            return fn::date_part(wanted, call.as(Type::Date, A), call.zone(),
                                 weeks.value_or(week_rules(LocaleId(call.step.settings().locale))));
          }};
}

// The only part that follows the field's own zone.
Expr hour(const Call& call) {
  const bool ignores_zone = call.step.variables().is_on("KETTLE_COMPATIBILITY_CALCULATION_TIMEZONE_DECOMPOSITION");
  const TimeZone zone = ignores_zone ? call.zone() : zone_of(call[A].field.format, call.step.settings());
  return fn::date_part(DatePart::Hour, call.as(Type::Date, A), zone);
}

Function addition(std::string_view code, DateUnit unit) {
  return {code, Type::Date, [=](const Call& call) {
            return fn::add_to_date(call.as(Type::Date, A), call.as(Type::Integer, B), unit, call.zone());
          }};
}

Function difference(std::string_view code, DateUnit unit) {
  return {code, Type::Integer, [=](const Call& call) {
            return fn::clock_difference(call.as(Type::Date, B), call.as(Type::Date, A), unit, call.zone());
          }};
}

// B is a time of day, and C its mask.
Expr add_time(const Call& call) {
  const Expr usual = constant_text_of("HH:mm:ss");
  const Expr given = call.has(C) ? call.as(Type::String, C) : usual;
  const Expr mask = fn::known_text(given) ? given : choose(fn::is_null(given, true), usual, given);
  const Expr date = call.as(Type::Date, A), text = call.as(Type::String, B);
  const Expr time = convert(fn::read_date(text, mask, {.zone = "UTC"}, call.step.settings()), Type::Integer, {}, {});
  return choose(fn::is_null(text, true), date, fn::add_to_date(date, time, DateUnit::Millisecond, {}));
}

}  // namespace

std::vector<Function> date_functions() {
  return {
      part("YEAR_OF_DATE", DatePart::Year),
      part("QUARTER_OF_DATE", DatePart::Quarter),
      part("MONTH_OF_DATE", DatePart::Month),
      part("DAY_OF_YEAR", DatePart::DayOfYear),
      part("DAY_OF_MONTH", DatePart::Day),
      part("DAY_OF_WEEK", DatePart::Weekday),
      part("WEEK_OF_YEAR", DatePart::Week),
      part("WEEK_OF_YEAR_ISO8601", DatePart::Week, iso_weeks),
      part("YEAR_OF_DATE_ISO8601", DatePart::WeekYear, iso_weeks),
      {"HOUR_OF_DAY", Type::Integer, hour},
      part("MINUTE_OF_HOUR", DatePart::Minute),
      part("SECOND_OF_MINUTE", DatePart::Second),
      addition("ADD_MONTHS", DateUnit::Month),
      addition("ADD_DAYS", DateUnit::Day),
      addition("ADD_HOURS", DateUnit::Hour),
      addition("ADD_MINUTES", DateUnit::Minute),
      addition("ADD_SECONDS", DateUnit::Second),
      {"ADD_TIME_TO_DATE", Type::Date, add_time},
      {"REMOVE_TIME_FROM_DATE", Type::Date,
       [](const Call& c) { return fn::start_of_day(c.as(Type::Date, A), c.zone()); }},
      difference("DATE_DIFF", DateUnit::Day),
      difference("DATE_DIFF_HR", DateUnit::Hour),
      difference("DATE_DIFF_MN", DateUnit::Minute),
      difference("DATE_DIFF_SEC", DateUnit::Second),
      difference("DATE_DIFF_MSEC", DateUnit::Millisecond),
      {"DATE_WORKING_DIFF", Type::Integer,
       [](const Call& c) { return fn::working_days(c.as(Type::Date, B), c.as(Type::Date, A), c.zone()); }},
  };
}

}  // namespace samovar::kettle::calculator
