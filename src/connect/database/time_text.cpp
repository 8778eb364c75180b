#include "connect/database/time_text.hpp"

#include <fmt/core.h>

#include "data/digits.hpp"
#include "data/time/calendar.hpp"

namespace samovar::db {
namespace {

// What PostgreSQL's JDBC driver makes of its infinities.
constexpr Date latest{9'223'372'036'825'200'000}, earliest{-9'223'372'036'832'400'000};

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest(text) {}

  int64_t number() {
    int64_t value = 0;
    for (digits = 0; digits < rest.size() && digits < 9 && is_digit(rest[digits]); ++digits) {
      value = (value * 10) + (rest[digits] - '0');
    }
    is_good &= digits > 0;
    rest.remove_prefix(digits);
    return value;
  }
  bool skip(char c) {
    if (!rest.starts_with(c)) return false;
    rest.remove_prefix(1);
    return true;
  }
  // Hours, with minutes and seconds if they follow.
  int64_t seconds() {
    int64_t total = number() * 3600;
    if (skip(':')) total += number() * 60;
    if (skip(':')) total += number();
    return total;
  }

  std::string_view rest;
  size_t digits = 0;
  bool is_good = true;
};

void append_two(std::string& out, char before, int64_t value) {
  const std::array text{before, static_cast<char>('0' + (value / 10)), static_cast<char>('0' + (value % 10))};
  out.append(text.data(), text.size());
}

}  // namespace

std::optional<Timestamp> parse_time(std::string_view text, const TimeZone& zone) {
  if (text.ends_with("infinity")) return to_timestamp(text.front() == '-' ? earliest : latest);
  const bool is_before_christ = text.ends_with(" BC");
  Scanner in(text.substr(0, text.size() - (is_before_christ ? 3 : 0)));
  int64_t wall = 0, nanos = 0;
  bool has_time = true;
  if (text.size() >= 10 && text[0] != '-' && text[2] != ':' && text[3] != ':') {
    const int64_t year = in.number(), month = in.skip('-') ? in.number() : 0, day = in.skip('-') ? in.number() : 0;
    if (month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
    wall = day_number(is_before_christ ? 1 - year : year, month, day) * millis_per_day;
    has_time = in.skip(' ') || in.skip('T');
  } else if (text.find(':') == std::string_view::npos) {
    return std::nullopt;
  }
  if (has_time) wall += in.seconds() * 1000;
  if (in.skip('.')) {
    nanos = in.number();
    nanos *= static_cast<int64_t>(powers_of_ten[9 - in.digits]);
  }
  in.skip(' ');
  Date instant{wall};
  if (in.skip('+')) {
    instant.millis -= in.seconds() * 1000;
  } else if (in.skip('-')) {
    instant.millis += in.seconds() * 1000;
  } else if (!in.skip('Z')) {
    instant = zone.from_wall(wall);
  }
  if (!in.is_good || !in.rest.empty()) return std::nullopt;
  return Timestamp{to_timestamp(instant).nanos + nanos};
}

void append_time(std::string& out, Timestamp time, const TimeZone& zone, TimeParts parts) {
  const bool is_usual = time.nanos == static_cast<int64_t>(time.nanos);  // Dividing 128 bits is slow.
  const Date instant = is_usual ? Date{floor_div(static_cast<int64_t>(time.nanos), nanos_per_milli)} : to_date(time);
  if (instant == latest || instant == earliest) {
    out += instant == latest ? "infinity" : "-infinity";
    return;
  }
  const CivilTime civil = to_civil(instant, zone);
  const int year = civil.year > 0 ? civil.year : 1 - civil.year;
  out.append(year < 10 ? 3 : year < 100 ? 2 : year < 1000 ? 1 : 0, '0');
  out += std::to_string(year);
  append_two(out, '-', civil.month);
  append_two(out, '-', civil.day);
  if (parts != TimeParts::Day) {
    append_two(out, ' ', civil.hour);
    append_two(out, ':', civil.minute);
    append_two(out, ':', civil.second);
    const auto nanos =
        static_cast<int64_t>(time.nanos - to_timestamp(instant).nanos) + (civil.millisecond * nanos_per_milli);
    if (nanos != 0) {
      fmt::format_to(std::back_inserter(out), ".{:09}", nanos);
      while (out.ends_with("000")) out.resize(out.size() - 3);
    }
  }
  if (parts == TimeParts::WithOffset) {
    const int32_t offset = zone.offset_at(instant) / 1000, size = std::abs(offset);
    append_two(out, offset < 0 ? '-' : '+', size / 3600);
    if (size % 3600 != 0) append_two(out, ':', size / 60 % 60);
    if (size % 60 != 0) append_two(out, ':', size % 60);
  }
  if (civil.year <= 0) out += " BC";
}

}  // namespace samovar::db
