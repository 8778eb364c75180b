#include "server/schedule/cron.hpp"

#include <cctz/time_zone.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace samovar::server {
namespace {

constexpr size_t npos = std::string::npos;

struct Range {
  const char* name;
  int low, high;
  std::string_view words;  // Three letters for each value.
};
constexpr Range second{"second", 0, 59}, minute{"minute", 0, 59}, hour{"hour", 0, 23}, month_day{"day", 1, 31},
    month{"month", 1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"}, weekday{"weekday", 0, 7, "sunmontuewedthufrisat"};

int value_of(const std::string& text, const Range& range) {
  const size_t word = text.size() == 3 ? range.words.find(text) : npos;
  const int64_t value =
      word != npos && word % 3 == 0 ? range.low + static_cast<int64_t>(word / 3) : parse_integer(text).value_or(-1);
  if (value < range.low || value > range.high)
    throw invalid("the {} {} is not from {} to {}", range.name, shown(text), range.low, range.high);
  return static_cast<int>(value);
}

std::bitset<64> set_of(const std::string& field, const Range& range) {
  std::bitset<64> set;
  // Sunday has two numbers, and counts once.
  const int size = range.words == weekday.words ? 7 : range.high - range.low + 1;
  for (const std::string& item : split(field, ",")) {
    const size_t slash = item.find('/'), dash = item.find('-');
    const std::string span = item.substr(0, slash);
    const bool is_all = span == "*" || span == "?";
    const int first = is_all ? range.low : value_of(span.substr(0, dash), range);
    const int last = dash < slash              ? value_of(span.substr(dash + 1), range)
                     : is_all || slash != npos ? range.high
                                               : first;
    const int step = slash == npos ? 1 : value_of(item.substr(slash + 1), {"step", 1, range.high});
    for (int value = first; value <= (last < first ? last + size : last); value += step)
      set.set(range.low + ((value - range.low) % size));
  }
  return set;
}

cctz::time_zone zone_named(const std::string& name) {
  cctz::time_zone zone = cctz::local_time_zone();
  // The library would take a path for a file to read.
  if (!name.empty() &&
      (name.starts_with('/') || name.find_first_of(".:") != npos || !cctz::load_time_zone(name, &zone))) {
    throw invalid("there is no time zone {}. Use a name such as Asia/Tokyo", shown(name));
  }
  return zone;
}

int weekday_of(cctz::civil_day day) { return (static_cast<int>(cctz::get_weekday(day)) + 1) % 7; }

}  // namespace

Cron::Cron(const std::string& expression, std::string zone) : zone_(std::move(zone)) {
  static const std::map<std::string, std::string> shorthands = {
      {"@hourly", "0 * * * *"},  {"@daily", "0 0 * * *"},  {"@midnight", "0 0 * * *"}, {"@weekly", "0 0 * * 0"},
      {"@monthly", "0 0 1 * *"}, {"@yearly", "0 0 1 1 *"}, {"@annually", "0 0 1 1 *"}};
  zone_named(zone_);
  const std::string text = fold_case(trimmed(expression));
  std::vector<std::string> fields =
      split(replace_all(shorthands.contains(text) ? shorthands.at(text) : text, "\t", " "), " ");
  std::erase(fields, "");
  if (fields.size() == 7 && fields.back() == "*") fields.pop_back();
  if (fields.size() != 5 && fields.size() != 6)
    throw invalid("the cron expression {} needs five fields, or six with seconds first", shown(expression));
  if (fields.size() == 6) {
    // Quartz counts Sunday as 1 and Spring as 0, and both write six fields with a question mark.
    const auto starts_with_digit = [](const std::string& item) {
      return !item.empty() && std::isdigit(static_cast<unsigned char>(item[0])) != 0;
    };
    if (fields[3] == "?" && std::ranges::any_of(split(fields[5], ","), starts_with_digit)) {
      throw invalid("Quartz and cron number weekdays differently. Write {} with names, such as MON", shown(fields[5]));
    }
    seconds_ = set_of(fields.front(), second);
    fields.erase(fields.begin());
  }
  minutes_ = set_of(fields[0], minute);
  hours_ = set_of(fields[1], hour);
  months_ = set_of(fields[3], month);
  read_days(fields[2], fields[4]);
}

void Cron::read_days(const std::string& days, const std::string& weekdays) {
  needs_both_days_ = days.find_first_of("*?") == 0 || weekdays.find_first_of("*?") == 0;
  for (const std::string& item : split(days, ",")) {
    if (item == "lw") {
      specials_.push_back({Special::LastWeekday});
    } else if (item == "l" || item.starts_with("l-")) {
      specials_.push_back({Special::FromLast, item == "l" ? 0 : value_of(item.substr(2), month_day)});
    } else if (item.ends_with('w')) {
      specials_.push_back({Special::NearestWeekday, value_of(item.substr(0, item.size() - 1), month_day)});
    } else {
      days_ |= set_of(item, month_day);
    }
  }
  for (const std::string& item : split(weekdays, ",")) {
    if (const size_t mark = item.find('#'); mark != npos) {
      specials_.push_back(
          {Special::Nth, value_of(item.substr(0, mark), weekday) % 7, value_of(item.substr(mark + 1), {"week", 1, 5})});
    } else if (item.ends_with('l')) {
      specials_.push_back({Special::LastOf, value_of(item.substr(0, item.size() - 1), weekday) % 7});
    } else {
      weekdays_ |= set_of(item, weekday);
    }
  }
}

bool Cron::has_day(int year, int month_number, int day) const {
  const cctz::civil_day date(year, month_number, day);
  const int length = (cctz::civil_day(cctz::civil_month(date) + 1) - 1).day(), in_week = weekday_of(date);
  const auto nearest_weekday = [&](int wanted) {
    const int its = weekday_of(date + (wanted - day));
    if (its == 6) return wanted == 1 ? 3 : wanted - 1;
    return its != 0 ? wanted : wanted == length ? wanted - 2 : wanted + 1;
  };
  bool by_month = days_[day], by_week = weekdays_[in_week];
  for (const Special& special : specials_) {
    by_month |= special.kind == Special::FromLast && day == length - special.day;
    by_month |= special.kind == Special::NearestWeekday && special.day <= length && day == nearest_weekday(special.day);
    by_month |= special.kind == Special::LastWeekday && day == nearest_weekday(length);
    by_week |= special.kind == Special::Nth && in_week == special.day && (day + 6) / 7 == special.number;
    by_week |= special.kind == Special::LastOf && in_week == special.day && day + 7 > length;
  }
  return months_[month_number] && (needs_both_days_ ? by_month && by_week : by_month || by_week);
}

std::optional<int64_t> Cron::next(int64_t after) const {
  constexpr int years_to_search = 40, hours_a_day = 24;
  using Instant = cctz::time_point<cctz::seconds>;
  const cctz::time_zone zone = zone_named(zone_);
  const Instant start(cctz::seconds(after / 1000));
  const bool is_hourly = hours_.count() == hours_a_day;
  // When clocks go back, the order of local times is not that of instants, so the search is wider on such a day.
  const auto offset_at = [&](Instant instant) { return zone.lookup(instant).offset; };
  const cctz::seconds day(3600 * hours_a_day);
  const int shift = std::abs(offset_at(start - day) - offset_at(start + day));
  const cctz::civil_second local = cctz::convert(start, zone);
  std::optional<Instant> best;
  for (cctz::civil_second time = local - shift; time.year() < local.year() + years_to_search;) {
    if (!has_day(static_cast<int>(time.year()), time.month(), time.day())) {
      time = cctz::civil_day(time) + 1;
    } else if (!hours_[time.hour()]) {
      time = cctz::civil_hour(time) + 1;
    } else if (!minutes_[time.minute()]) {
      time = cctz::civil_minute(time) + 1;
    } else if (!seconds_[time.second()]) {
      ++time;
    } else {
      const auto found = zone.lookup(time++);
      const bool is_skipped = found.kind == cctz::time_zone::civil_lookup::SKIPPED;
      if (is_skipped && is_hourly) continue;
      const Instant first = is_skipped ? found.trans : found.pre;
      if (first > start) return std::min(first, best.value_or(first)).time_since_epoch().count() * 1000;
      if (is_hourly && found.post > start && !best) best = found.post;
    }
  }
  return std::nullopt;
}

}  // namespace samovar::server
