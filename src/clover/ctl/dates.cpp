#include "expr/functions/dates.hpp"

#include <chrono>

#include "clover/ctl/library.hpp"
#include "clover/values.hpp"
#include "data/masks/field_masks.hpp"
#include "expr/functions/compiled.hpp"

namespace samovar::clover::ctl {
namespace {

using fn::DatePart;
using fn::DateUnit;
using View = std::string_view;

DateUnit unit_of(int64_t symbol) {
  if (symbol > static_cast<int64_t>(DateUnit::Year)) throw invalid("{} is not a unit of time", symbols.at(symbol));
  return static_cast<DateUnit>(symbol);
}

View setting_at(const Call& call, size_t index) {
  return call.has(index) && call[index].kind == Kind::String ? call.text(index) : View();
}

// A mask, a locale and a zone are spelled as in metadata.
FieldMetadata date_field(View mask, View locale, View zone) {
  return {.type = FieldType::Date,
          .format = std::string(mask),
          .locale = std::string(locale),
          .zone = std::string(zone),
          .null_values = {""}};
}

const TimeZone& zone_at(const Call& call, size_t index) {
  if (setting_at(call, index).empty()) return call.environment.zone;
  return call.compiled<TimeZone>("zone", {call.text(index)}, [&] {
    return zone_of(date_format_of(date_field("", "", call.text(index)), call.environment.settings),
                   call.environment.settings);
  });
}

void write_date(const Call& call) { date_mask_at(call, 1).write(PreciseDate::of(call.date(0)), call.out()); }

Expr write_date_column(const ColumnCall& call) {
  std::array<std::string, 3> settings;
  for (size_t i = 1; i < call.size(); ++i) {
    const std::optional<std::string> known = fn::known_text(call[i]);
    if (!known) return nullptr;
    settings.at(i - 1) = *known;
  }
  return format_value(call[0], date_field(settings[0], settings[1], settings[2]), call.environment.settings);
}

void parse_date(const Call& call) {
  const bool says_lenient = call[call.size() - 1].kind == Kind::Boolean && call.flag(call.size() - 1);
  call.give_date(read_date(call.text(0), call, 1, says_lenient || call.environment.version == Version::V23));
}

// TL counts months from 0.
void part_by_symbol(const Call& call) {
  constexpr std::array parts{DatePart::Millisecond, DatePart::Second, DatePart::Minute, DatePart::Hour,
                             DatePart::Day,         DatePart::Week,   DatePart::Month,  DatePart::Year};
  const DatePart part = parts[static_cast<size_t>(unit_of(call.whole(1)))];
  const WeekRules weeks = part == DatePart::Week
                              ? week_rules(LocaleId(call.has(2) ? call.text(2) : call.environment.settings.locale))
                              : WeekRules{};
  call.give(fn::date_part(part, call.date(0), call.environment.zone, weeks) -
            (part == DatePart::Month && call.environment.is_tl() ? 1 : 0));
}

template <DatePart Part>
constexpr Builtin part_function(View signature) {
  return {signature, [](const Call& c) { c.give(fn::date_part(Part, c.date(0), zone_at(c, 1))); },
          [](const ColumnCall& c) { return c.size() == 1 ? fn::date_part(Part, c[0], c.environment.zone) : nullptr; }};
}

// TL subtracts the calendar's fields or the instants. CTL2 counts whole periods.
void difference(const Call& call) {
  const TimeZone& zone = call.environment.zone;
  const Date to = call.date(0), from = call.date(1);
  const DateUnit unit = unit_of(call.whole(2));
  const bool is_tl = call.environment.is_tl();
  if (unit < DateUnit::Month)
    return call.give(fn::clock_difference(from, to, unit, is_tl || unit < DateUnit::Day ? TimeZone() : zone));
  const CivilTime first = to_civil(from, zone), last = to_civil(to, zone);
  int64_t months = (12 * int64_t{last.year - first.year}) + last.month - first.month;
  if (is_tl) return call.give(unit == DateUnit::Year ? last.year - first.year : months);
  if (add_months(std::min(from, to), std::abs(months), zone) > std::max(from, to)) months -= months > 0 ? 1 : -1;
  call.give(unit == DateUnit::Year ? months / 12 : months);
}

void day_only(const Call& call) { call.give_date(start_of_day(call.date(0), call.environment.zone)); }

void time_only(const Call& call) {
  const CivilTime time = to_civil(call.date(0), call.environment.zone);
  call.give_date(
      from_civil({1970, 1, 1, time.hour, time.minute, time.second, time.millisecond}, call.environment.zone));
}

void truncate_any(const Call& call) {
  if (call[0].kind == Kind::Date) return day_only(call);
  if (is_numeric(call[0].kind)) return call.result.set_whole(Kind::Long, to_whole(call[0]));
  if (call[0].kind != Kind::List && call[0].kind != Kind::Map)
    throw invalid("a {} cannot be truncated", kind_name(call[0].kind));
  call.collection(0).clear();
}

void create_date(const Call& call) {
  std::array<int32_t, 7> parts{};
  size_t count = 0;
  for (; count < call.size() && call[count].kind == Kind::Integer; ++count)
    parts.at(count) = static_cast<int32_t>(call.whole(count));
  call.give_date(
      from_civil({parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]}, zone_at(call, count)));
}

void today(const Call& call) {
  using namespace std::chrono;
  call.give_date({duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count()});
}

constexpr auto functions = std::to_array<Builtin>({
    {"12 today()t", today, [](const ColumnCall&) { return fn::now(); }},
    {"2 zeroDate()t", [](const Call& c) { c.give_date({0}); }},
    {"2 createDate(iii;s?)t", create_date},
    {"2 createDate(iiiiii;s?)t", create_date},
    {"2 createDate(iiiiiii;s?)t", create_date},
    {"12 dateadd|dateAdd(tlu)t",
     [](const Call& c) {
       c.give_date(fn::add_to_date(c.date(0), c.whole(1), unit_of(c.whole(2)), c.environment.zone));
     }},
    {"1 datediff(ttu)i", difference},
    {"2 dateDiff(ttu)l", difference},
    {"12 trunc(t)t", day_only},
    {"1 trunc(#)l", truncate_any},
    {"1~ trunc(o)o", truncate_any},
    {"12 trunc_date|truncDate(t)t", time_only},
    {"2 extractDate(t!)t", day_only},
    {"2 extractTime(t!)t", time_only},
    {"1 date2num(tu)i", part_by_symbol},
    {"2 date2num(t!u;s?)i", part_by_symbol},
    part_function<DatePart::Year>("2 getYear(t!;s?)i"),
    part_function<DatePart::Month>("2 getMonth(t!;s?)i"),
    part_function<DatePart::Day>("2 getDay(t!;s?)i"),
    part_function<DatePart::Hour>("2 getHour(t!;s?)i"),
    part_function<DatePart::Minute>("2 getMinute(t!;s?)i"),
    part_function<DatePart::Second>("2 getSecond(t!;s?)i"),
    part_function<DatePart::Millisecond>("2 getMillisecond(t!;s?)i"),
    {"1 date2str(ts)s", write_date, write_date_column},
    {"2 date2str(t!s;s?s?)s", write_date, write_date_column},
    {"1 str2date(ss;ob)t", parse_date},
    {"2 str2date(s!s;s?s?)t", parse_date},
    {"1 is_date(ss;o?b?)b", [](const Call& c) { c.give_flag(date_mask_at(c, 1).read(c.text(0)).has_value()); }},
    {"2 isDate(s?s;s?s?)b", [](const Call& c) { c.give_flag(date_mask_at(c, 1).read(c.text(0)).has_value()); }},
    {"12 long2date(l!)t", [](const Call& c) { c.give(c.whole(0)); }},
    {"12 date2long(t!)l", [](const Call& c) { c.give(c.whole(0)); }},
});

}  // namespace

const DateMask& date_mask_at(const Call& call, size_t index, bool is_lenient) {
  const View locale = setting_at(call, index + 1), zone = setting_at(call, index + 2);
  if (is_lenient != call.site.is_lenient) call.site = {.is_lenient = is_lenient};
  return call.compiled<DateMask>(is_lenient ? "lenient date" : "date", {call.text(index), locale, zone}, [&] {
    Format format = date_format_of(date_field(call.text(index), locale, zone), call.environment.settings);
    format.lenient_date = is_lenient;
    return date_mask(Type::Date, format, call.environment.settings);
  });
}

Date read_date(View text, const Call& call, size_t mask_index, bool is_lenient) {
  const std::optional<PreciseDate> time = date_mask_at(call, mask_index, is_lenient).read(text);
  if (!time) throw invalid("{} does not fit the mask {}", shown(text), shown(call.text(mask_index)));
  return time->date;
}

std::span<const Builtin> date_functions() { return functions; }

}  // namespace samovar::clover::ctl
