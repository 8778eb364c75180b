#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "data/java_double.hpp"
#include "data/time/calendar.hpp"
#include "expr/regex/java_regex.hpp"
#include "formats/yaml/node.hpp"

namespace samovar::yaml {
namespace {

constexpr size_t longest_typed_scalar = 200;

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, text) > 0;
}

// Digits without a sign or underscores, in base 2, 8, 10, 16 or, with colons, 60.
Decimal whole_number(std::string_view digits) {
  const bool has_colons = digits.find(':') != std::string_view::npos;
  if (!has_colons && !digits.starts_with('0')) return Decimal::parse(digits).value_or(Decimal());
  const int64_t base = has_colons ? 60 : digits.starts_with("0x") ? 16 : digits.starts_with("0b") ? 2 : 8;
  Decimal value;
  const auto add = [&](int64_t digit) { value = (value * Decimal(base)) + Decimal(digit); };
  if (has_colons) {
    for (const std::string& part : split(digits, ":")) add(parse_integer(part).value_or(0));
  } else {
    for (const char digit : digits.substr(base == 8 ? 0 : 2))
      add(digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
  }
  return value;
}

double real_number(const std::string& digits) {
  if (equals_ignoring_case(digits, ".inf")) return INFINITY;
  double value = 0;
  for (const std::string& part : split(digits, ":")) value = (value * 60) + parse_java_double(part).value_or(NAN);
  return value;
}

// UTC unless it says otherwise.
int64_t time_of(std::string_view text) {
  const auto take = [&](std::string_view separators) -> int64_t {
    if (text.empty() || separators.find(text.front()) == std::string_view::npos) return 0;
    text = trimmed(text.substr(1));
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return separators == "." ? parse_integer((std::string(digits) + "00").substr(0, 3)).value_or(0)
                             : parse_integer(digits).value_or(0);
  };
  const int64_t year = parse_integer(text.substr(0, 4)).value_or(0);
  text.remove_prefix(4);
  const int64_t month = take("-"), day = take("-"), hour = take("Tt \t"), minute = take(":"), second = take(":"),
                milli = take(".");
  text = trimmed(text);
  const int64_t sign = text.starts_with('-') ? -1 : 1, zone_hours = take("+-"), zone_minutes = take(":");
  const int64_t minutes = (hour * 60) + minute - (sign * ((zone_hours * 60) + zone_minutes));
  return (day_number(year, month, day) * millis_per_day) + (((minutes * 60) + second) * 1000) + milli;
}

}  // namespace

Node plain_scalar(std::string text, uint64_t line) {
  constexpr auto whole = JavaRegex::Extent::Whole;
  static const JavaRegex integer("[-+]?(0b[01_]+|0[0-7_]+|0|[1-9][0-9_]*|0x[0-9a-fA-F_]+|[1-9][0-9_]*(:[0-5]?[0-9])+)",
                                 whole),
      real(
          R"([-+]?((\.[0-9][0-9_]*|[0-9][0-9_]*\.[0-9_]*)([eE][-+]?[0-9]+)?|[0-9][0-9_]*[eE][-+]?[0-9]+|[0-9][0-9_]*(:[0-5]?[0-9])+\.[0-9_]*|\.(inf|Inf|INF))|\.(nan|NaN|NAN))",
          whole),
      time(R"(\d{4}-\d\d-\d\d|\d{4}-\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?)",
           whole);
  if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return {Kind::Null, line, "null"};
  if (is_one_of(text, {"true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON"}))
    return {Kind::Boolean, line, "true"};
  if (is_one_of(text, {"false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF"}))
    return {Kind::Boolean, line, "false"};
  if (text.size() > longest_typed_scalar || text.find_first_of("+-.0123456789") != 0)
    return {Kind::String, line, std::move(text)};
  const bool is_negative = text.starts_with('-');
  const std::string digits = replace_all(text.substr(is_negative || text.starts_with('+') ? 1 : 0), "_", "");
  if (integer.find(text))
    return {Kind::Integer, line, (is_negative ? -whole_number(digits) : whole_number(digits)).to_plain_string()};
  if (real.find(text))
    return {Kind::Float, line, java_double_string(is_negative ? -real_number(digits) : real_number(digits))};
  if (time.find(text)) return {Kind::Time, line, text, time_of(text)};
  return {Kind::String, line, std::move(text)};
}

}  // namespace samovar::yaml
