// Compiling a mask and writing with it. Reading is in date_mask_read.cpp.
#include "data/masks/date_mask.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>

namespace samovar {
namespace {

void append_padded(int64_t value, int width, std::string& out) {
  if (value < 0) out += '-';
  std::array<char, 20> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), std::abs(value)).ptr;
  for (auto count = end - digits.data(); count < width; ++count) out += '0';
  out.append(digits.data(), end);
}

// What a letter shows for the value of its field.
int64_t shown_number(const DateToken& token, int64_t value) {
  switch (token.letter) {
    case 'y':
    case 'Y':
      return token.count == 2 ? value % 100 : value;
    case 'k':
      return value == 0 ? 24 : value;
    case 'h':
      return value == 0 ? 12 : value;
    case 'u':
      return value == 1 ? 7 : value - 1;
    default:
      return value;
  }
}

}  // namespace

DateMask::DateMask(std::string_view mask, DateMaskOptions options)
    : tokens_(parse_date_pattern(mask)),
      options_(std::move(options)),
      layout_(FixedDateLayout::of(tokens_, options_.timestamp)) {
  const LocaleId locale(options_.locale);
  weeks_ = week_rules(locale);
  std::string letters;
  for (const DateToken& token : tokens_) {
    if (token.letter != 0) letters += token.letter;
  }
  month_is_alone_ = letters == "M";
  reads_jdbc_form_ = options_.timestamp && !letters.starts_with("ydM");
  if (std::ranges::any_of(tokens_, [this](const DateToken& token) { return names_of(token) != nullptr; })) {
    names_ = date_names(locale);
  }
  if (letters.find_first_of("zZ") != std::string::npos) {
    zone_names_ = known_zone_names(locale.language);
    zone_names_.insert(zone_names_.begin(),
                       {zone_name(zone(), false, locale.language), zone_name(zone(), true, locale.language)});
  }
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  century_start_ = add_months({std::chrono::duration_cast<std::chrono::milliseconds>(now).count()}, -80 * 12, zone());
  century_start_year_ = to_civil(century_start_, zone()).year;
}

const Names* DateMask::names_of(const DateToken& token) const {
  switch (token.letter) {
    case 'G':
      return &names_.eras;
    case 'E':
      return &names_.weekdays;
    case 'a':
      return &names_.day_halves;
    case 'M':
    case 'L':
      if (token.count < 3) return nullptr;
      return month_is_alone_ || token.letter == 'L' ? &names_.months_alone : &names_.months;
    default:
      return nullptr;
  }
}

DateField DateMask::field_of(char letter) {
  using enum DateField;
  switch (letter) {
    case 'G':
      return Era;
    case 'y':
      return Year;
    case 'Y':
      return WeekYear;
    case 'M':
    case 'L':
      return Month;
    case 'w':
      return WeekOfYear;
    case 'W':
      return WeekOfMonth;
    case 'D':
      return DayOfYear;
    case 'd':
      return Day;
    case 'E':
    case 'u':
      return Weekday;
    case 'F':
      return WeekdayInMonth;
    case 'a':
      return HalfOfDay;
    case 'h':
    case 'K':
      return HourOfHalf;
    case 'H':
    case 'k':
      return Hour;
    case 'm':
      return Minute;
    case 's':
      return Second;
    default:
      return Millisecond;
  }
}

void DateMask::write_zone(const DateToken& token, TimeZone::Period period, std::string& out) const {
  if (token.letter == 'z') {
    const ZoneName& name = zone_names_[period.saving != 0 ? 1 : 0];
    out += token.count < 4 ? name.brief : name.full;
  } else if (token.letter == 'Z') {
    out += offset_text(period.offset, "");
  } else if (period.offset == 0) {
    out += 'Z';
  } else {
    out += offset_text(period.offset, token.count == 3 ? ":" : "").substr(0, token.count == 1 ? 3 : 6);
  }
}

void DateMask::write(PreciseDate time, std::string& out) const {
  const int64_t wall = zone().to_wall(time.date);
  const CivilDate date = civil_date(floor_div(wall, millis_per_day));
  for (const DateToken& token : tokens_) {
    if (token.letter == 0) {
      out += token.literal;
      continue;
    }
    if (token.letter == 'z' || token.letter == 'Z' || token.letter == 'X') {
      write_zone(token, zone().period_at(time.date), out);
      continue;
    }
    const int64_t value = date_field(field_of(token.letter), wall, date, weeks_);
    if (const Names* names = names_of(token)) {
      out += (token.count < 4 ? names->brief : names->full)[value - names->first_value];
    } else if (token.letter == 'S' && token.count > 3 && options_.timestamp) {
      const size_t start = out.size();
      append_padded((value * nanos_per_milli) + time.nanos, 9, out);
      out.resize(start + token.count, '0');
    } else {
      append_padded(shown_number(token, value), token.count, out);
    }
  }
}

}  // namespace samovar
