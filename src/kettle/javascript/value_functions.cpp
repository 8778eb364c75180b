#include <expat.h>

#include <unordered_map>

#include "base/charset.hpp"
#include "base/entropy.hpp"
#include "data/java_double.hpp"
#include "data/masks/field_masks.hpp"
#include "expr/functions/dates.hpp"
#include "expr/functions/digests.hpp"
#include "expr/functions/escapes.hpp"
#include "expr/functions/text.hpp"
#include "expr/functions/utf16.hpp"
#include "expr/regex/java_regex.hpp"
#include "kettle/javascript/host.hpp"

namespace samovar::kettle {
namespace {

using js::Bytes;
using String = const std::string&;

// Compiled masks and patterns. slots.js decides which goes where.
template <class T>
auto make_slots() {
  return std::make_shared<std::unordered_map<int, T>>();
}

struct Calendar {
  TimeZone zone;
  WeekRules weeks;
};

// An empty zone or locale is the run's.
TimeZone zone_named(String id, const ValueSettings& settings) { return zone_of({.zone = id}, settings); }
std::string locale_named(String id, const ValueSettings& settings) { return id.empty() ? settings.locale : id; }

int64_t field_of(Date date, DateField field, const Calendar& calendar) {
  const int64_t wall = calendar.zone.to_wall(date);
  return date_field(field, wall, civil_date(floor_div(wall, millis_per_day)), calendar.weeks);
}

// `changes` holds each field and then its value.
Date with_fields(Date date, js::Value changes, const Calendar& calendar) {
  using enum DateField;
  DateFields fields(calendar.weeks);
  for (const DateField field :
       {Era, Year, Month, Weekday, WeekOfMonth, Day, HalfOfDay, HourOfHalf, Hour, Minute, Second, Millisecond}) {
    fields.set(field, field_of(date, field, calendar));
  }
  const std::span<char> bytes = changes.bytes();
  for (size_t at = 0; at + 8 <= bytes.size(); at += 8) {
    fields.set(static_cast<DateField>(load<int32_t>(&bytes[at])), load<int32_t>(&bytes[at + 4]));
  }
  const std::optional<int64_t> wall = fields.wall_time();
  if (!wall) throw invalid("the date is out of range");
  return calendar.zone.from_wall(*wall);
}

void define_calendars(js::Context& context, const ValueSettings& settings) {
  const auto calendars = make_slots<Calendar>();
  context.define("setCalendar", [calendars, &settings](int slot, String zone, String locale) {
    (*calendars)[slot] = {zone_named(zone, settings), week_rules(LocaleId(locale_named(locale, settings)))};
  });
  context.define("zoneId", [calendars](int slot) { return calendars->at(slot).zone.id(); });
  context.define("zoneOffset",
                 [calendars](int slot, int64_t time) { return calendars->at(slot).zone.offset_at({time}); });
  context.define("isZone", [&settings](String id) {
    try {
      zone_named(id, settings);
      return true;
    } catch (const Error&) {
      return false;
    }
  });
  context.define("fromWall",
                 [calendars](int slot, int64_t wall) { return calendars->at(slot).zone.from_wall(wall).millis; });
  context.define("standardOffset", [calendars](int slot) { return calendars->at(slot).zone.standard_offset(); });
  context.define("dateField", [calendars](int slot, int64_t time, DateField field) {
    return field_of({time}, field, calendars->at(slot));
  });
  context.define("withDateFields", [calendars](int slot, int64_t time, js::Value changes) {
    return with_fields({time}, changes, calendars->at(slot)).millis;
  });
  context.define("addToDate", [calendars](int slot, int64_t time, int64_t amount, fn::DateUnit unit) {
    return fn::add_to_date({time}, amount, unit, calendars->at(slot).zone).millis;
  });
}

void define_masks(js::Context& context, const ValueSettings& settings) {
  const auto dates = make_slots<DateMask>();
  context.define("setDateMask", [dates, &settings](int slot, String mask, String locale, String zone, bool lenient) {
    dates->insert_or_assign(slot,
                            DateMask(mask, {locale_named(locale, settings), zone_named(zone, settings), lenient}));
  });
  context.define("writeDate", [dates](int slot, int64_t time) {
    std::string text;
    dates->at(slot).write({{time}}, text);
    return text;
  });
  context.define("readDate", [dates](int slot, String text) {
    const std::optional<PreciseDate> time = dates->at(slot).read(text);
    return time ? std::optional(time->date.millis) : std::nullopt;
  });

  const auto numbers = make_slots<NumberMask>();
  context.define("setNumberMask", [numbers, &settings](int slot, String mask, String locale, String decimal,
                                                       String group, String currency) {
    NumberSymbols symbols = number_symbols(LocaleId(locale_named(locale, settings)));
    if (!decimal.empty()) symbols.decimal = decimal;
    if (!group.empty()) symbols.group = group;
    if (!currency.empty()) symbols.currency = currency;
    numbers->insert_or_assign(slot, NumberMask(mask, symbols, true));
  });
  context.define("writeNumber", [numbers](int slot, double value) {
    std::string text;
    numbers->at(slot).write(value, text);
    return text;
  });
  context.define("writeDecimal", [numbers](int slot, String value) {
    std::string text;
    numbers->at(slot).write(Decimal::parse(value).value(), text);
    return text;
  });
  context.define("readNumber", [numbers](int slot, String text) { return numbers->at(slot).read_number(text); });
  context.define("writeDouble", [](double value) { return java_double_string(value); });
  context.define("readDouble", [](String text) { return parse_java_double(text); });
}

// Where each group starts and ends, in UTF-16 units; -1 for one that took no part.
std::optional<std::vector<int64_t>> bounds_of(const JavaRegex& regex, std::string_view text, int64_t from) {
  const JavaRegex::Match match = regex.find(text, fn::utf16_slice(text, 0, from).size());
  if (!match) return std::nullopt;
  std::vector<int64_t> bounds;
  for (size_t i = 0; i < 2 * (regex.group_count() + 1); ++i) {
    bounds.push_back(match.group(text, i / 2) ? fn::utf16_length(text.substr(0, match.bounds[i])) : -1);
  }
  return bounds;
}

void define_patterns(js::Context& context) {
  const auto patterns = make_slots<JavaRegex>();
  context.define("setPattern", [patterns](int slot, String pattern, bool is_whole) {
    patterns->insert_or_assign(slot,
                               JavaRegex(pattern, is_whole ? JavaRegex::Extent::Whole : JavaRegex::Extent::Anywhere));
  });
  context.define("groupCount", [patterns](int slot) { return patterns->at(slot).group_count(); });
  context.define("test",
                 [patterns](int slot, String text) { return static_cast<bool>(patterns->at(slot).find(text)); });
  context.define("find",
                 [patterns](int slot, String text, int64_t from) { return bounds_of(patterns->at(slot), text, from); });
  context.define("replace", [patterns](int slot, String text, String replacement, bool all) {
    std::string result;
    return patterns->at(slot).replace(result, text, replacement, all) ? std::optional(result) : std::nullopt;
  });
}

// Decimals cross as the text of BigDecimal.toString.
void define_decimals(js::Context& context) {
  static constexpr auto read = [](String text) {
    if (const auto value = Decimal::parse(text)) return *value;
    throw invalid("{} is not a decimal number", shown(text));
  };
  const auto define = [&context](std::string_view name,
                                 Decimal (*operation)(const Decimal&, const Decimal&, int, Rounding)) {
    context.define(name, [operation](String a, String b, int digits, Rounding rounding) {
      return operation(read(a), read(b), digits, rounding).to_java_string();
    });
  };
  using D = const Decimal&;
  define("decimalAdd", [](D a, D b, int, Rounding) { return a + b; });
  define("decimalSubtract", [](D a, D b, int, Rounding) { return a - b; });
  define("decimalMultiply", [](D a, D b, int, Rounding) { return a * b; });
  define("decimalRemainder", [](D a, D b, int, Rounding) { return a % b; });
  define("decimalQuotient", [](D a, D b, int, Rounding) { return a / b; });
  define("decimalDivide", [](D a, D b, int scale, Rounding mode) { return a.divide(b, scale, mode); });
  define("decimalDivideToPrecision",
         [](D a, D b, int digits, Rounding mode) { return a.divide_to_precision(b, digits, mode); });
  define("decimalRound", [](D a, D, int digits, Rounding mode) { return a.round_to_precision(digits, mode); });
  define("decimalPower", [](D a, D, int exponent, Rounding) { return a.power(exponent); });
  define("decimalStrip", [](D a, D, int, Rounding) { return a.without_trailing_zeros(); });
  context.define("decimalOfText", [](String text) { return read(text).to_java_string(); });
  context.define("decimalOfDouble", [](double value) { return Decimal::exact(value).to_java_string(); });
  context.define("decimalPlain", [](String text) { return read(text).to_plain_string(); });
  context.define("decimalScale", [](String text) { return read(text).scale(); });
  context.define("decimalPrecision", [](String text) { return read(text).precision(); });
}

void define_texts(js::Context& context, const ValueSettings& settings) {
  const std::initializer_list<std::pair<std::string_view, fn::TextFunction>> functions = {
      {"escapeXml", fn::escape_xml},       {"unescapeXml", fn::unescape_xml}, {"escapeHtml", fn::escape_html},
      {"unescapeHtml", fn::unescape_html}, {"escapeSql", fn::escape_sql},     {"wrapInCdata", fn::wrap_in_cdata},
      {"capitalise", fn::capitalise},      {"keepDigits", fn::keep_digits},   {"removeDigits", fn::remove_digits}};
  for (const auto& [name, function] : functions) {
    context.define(name, [function](String text) {
      std::string result;
      function(result, text);
      return result;
    });
  }
  const auto named = [&settings](String charset) { return charset.empty() ? settings.charset : charset; };
  context.define("encode",
                 [named](String text, String charset) { return Bytes{transcode(text, "UTF-8", named(charset))}; });
  context.define("decode", [named](const Bytes& bytes, String charset) {
    return transcode(bytes.content, named(charset), "UTF-8");
  });
  context.define("digest", [](fn::DigestKind kind, const Bytes& bytes) {
    fn::Digest digest(kind);
    digest.add(bytes.content);
    Bytes hash;
    digest.finish(hash.content);
    return hash;
  });
  context.define("randomBytes", [](size_t count) {
    Bytes bytes{std::string(count, 0)};
    fill_with_entropy(bytes.content);
    return bytes;
  });
}

// In the order of the text: "<name", "@name" and then its value, "=text", and ">" for an element's end.
std::vector<std::string> xml_events(String text) {
  using Events = std::vector<std::string>;
  Events events;
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate("UTF-8"), XML_ParserFree);
  XML_SetUserData(parser.get(), &events);
  XML_SetElementHandler(
      parser.get(),
      [](void* data, const char* name, const char** attributes) {
        Events& all = *static_cast<Events*>(data);
        all.push_back(std::string("<") + name);
        for (; *attributes != nullptr; attributes += 2)
          all.insert(all.end(), {std::string("@") + attributes[0], attributes[1]});
      },
      [](void* data, const char* /*name*/) { static_cast<Events*>(data)->emplace_back(">"); });
  XML_SetCharacterDataHandler(parser.get(), [](void* data, const char* piece, int size) {
    static_cast<Events*>(data)->push_back("=" + std::string(piece, size));
  });
  if (XML_Parse(parser.get(), text.data(), static_cast<int>(text.size()), 1) != XML_STATUS_OK) {
    throw invalid("line {} of the XML: {}", XML_GetCurrentLineNumber(parser.get()),
                  XML_ErrorString(XML_GetErrorCode(parser.get())));
  }
  return events;
}

}  // namespace

void define_value_functions(js::Context& context, const ValueSettings& settings) {
  context.host().set("locale", context.make(settings.locale));
  context.host().set("zone", context.make(settings.zone));
  context.define("xmlEvents", [](String text) { return xml_events(text); });
  context.host().set("emptyIsNull", context.make(settings.empty_is_null));
  define_calendars(context, settings);
  define_masks(context, settings);
  define_patterns(context);
  define_decimals(context);
  define_texts(context, settings);
}

}  // namespace samovar::kettle
