#include <charconv>
#include <utility>

#include "base/strings.hpp"
#include "clover/ctl/parser.hpp"
#include "clover/parameters.hpp"
#include "data/java_double.hpp"
#include "data/time/calendar.hpp"
#include "expr/functions/utf16.hpp"
#include "expr/regex/java_regex.hpp"

namespace samovar::clover::ctl {

std::optional<Value> Parser::literal() {
  if (text_.sees("\"") || text_.sees("'")) return text_value(string_literal());
  if (!text_.number().empty()) {
    if (std::optional<Value> date = date_literal()) return date;
    return number_literal();
  }
  if (text_.take_word("null")) return Value();
  for (const bool flag : {true, false}) {
    if (text_.take_word(flag ? "true" : "false")) return whole_value(Kind::Boolean, flag ? 1 : 0);
  }
  if (checker_.find_variable(text_.word()) != nullptr) return std::nullopt;
  for (const auto& [word, code] : {std::pair("ALL", INT32_MAX), {"OK", 0}, {"SKIP", -1}, {"STOP", -2}, {"ERROR", -2}}) {
    if (text_.take_word(word)) return whole_value(Kind::Integer, code);
  }
  return std::nullopt;
}

std::optional<Value> Parser::date_literal() {
  static const JavaRegex pattern(R"(^(\d{4})-(\d\d?)-(\d\d?)(?: (\d\d?):(\d\d?):(\d\d?))?)",
                                 JavaRegex::Extent::Anywhere);
  const std::string text(text_.rest().substr(0, std::min<size_t>(text_.rest().find_first_not_of("0123456789-: "), 19)));
  const JavaRegex::Match match = pattern.find(text);
  if (!match) return std::nullopt;
  const auto part = [&](size_t group) {
    return static_cast<int32_t>(*parse_integer(match.group(text, group).value_or("0")));
  };
  const CivilTime time{part(1), part(2), part(3), part(4), part(5), part(6)};
  text_.advance(match.bounds[1]);
  return whole_value(Kind::Date, from_civil(time, program_.environment.zone).millis);
}

// A number that ends in "d" is a decimal. TL makes a long of what is too large for an integer.
Value Parser::number_literal() {
  const size_t start = text_.position();
  const std::string_view rest = text_.rest();
  const bool is_hex = rest.starts_with("0x") || rest.starts_with("0X");
  std::string_view digits =
      is_hex ? rest.substr(2, rest.find_first_not_of("0123456789abcdefABCDEF", 2) - 2) : text_.number();
  const std::string_view after = rest.substr(digits.size());
  if (!is_hex && after.starts_with('.') && SourceText::word_at_start(after.substr(1)).size() < 2)
    digits = rest.substr(0, digits.size() + 1);
  const size_t size = digits.size() + (is_hex ? 2 : 0);
  const std::string suffix = fold_case(SourceText::word_at_start(rest.substr(size)));
  const bool has_suffix = suffix == "l" || suffix == "d" || suffix == "f";
  text_.advance(size + (has_suffix ? 1 : 0));
  Value value;
  if (suffix == "d") {
    if (std::optional<Decimal> decimal = Decimal::parse(digits)) value.set_decimal(*std::move(decimal));
  } else if (!is_hex && (suffix == "f" || digits.find_first_of(".eE") != std::string_view::npos)) {
    if (const std::optional<double> number = parse_java_double(digits)) value.set_number(*number);
  } else {
    uint64_t whole = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), whole,
                                              is_hex                    ? 16
                                              : digits.starts_with('0') ? 8
                                                                        : 10);
    const bool is_negated = start > 0 && source_.content[start - 1] == '-',
               is_small = whole <= uint64_t{INT32_MAX} + (is_negated ? 1 : 0);
    if (error == std::errc() && end == digits.end() && whole <= uint64_t{INT64_MAX} + (is_negated ? 1 : 0) &&
        (is_small || suffix == "l" || is_tl())) {
      value.set_whole(is_small && suffix != "l" ? Kind::Integer : Kind::Long, static_cast<int64_t>(whole));
    }
  }
  if (value.is_null()) throw text_.located(invalid("{} is malformed or out of range; a long ends in L", digits), start);
  return value;
}

// Between single quotes only \' is an escape. Between double quotes, one that is unknown stays as it is.
std::string Parser::string_literal() {
  const std::string_view rest = text_.rest();
  const char quote = rest.front();
  std::u16string units;
  std::string plain;
  const auto flush = [&] {
    units += fn::to_utf16(quote == '"' ? unescaped(std::exchange(plain, "")) : std::exchange(plain, ""));
  };
  size_t at = 1;
  for (; at < rest.size() && rest[at] != quote && rest[at] != '\n'; ++at) {
    const std::string_view next = rest.substr(at + 1, 5);
    unsigned code = 0;
    if (rest[at] != '\\' || next.empty()) {
      plain += rest[at];
    } else if (next.size() == 5 && next[0] == 'u' &&
               std::from_chars(next.begin() + 1, next.end(), code, 16).ptr == next.end()) {
      flush();
      units += static_cast<char16_t>(code);
      at += 5;
    } else if (quote == '"') {
      plain += rest.substr(at++, 2);
    } else {
      plain += next[0] == '\'' || next[0] == '\n' ? rest[++at] : '\\';
    }
  }
  if (at >= rest.size() || rest[at] != quote) throw text_.located(invalid("a quote is not closed"), text_.position());
  flush();
  text_.advance(at + 1);
  fn::append_utf16(plain, units);
  return plain;
}

}  // namespace samovar::clover::ctl
