#include <cmath>

#include "base/strings.hpp"
#include "data/java_double.hpp"
#include "data/masks/locale.hpp"
#include "expr/convert.hpp"
#include "expr/functions/compiled.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/text.hpp"
#include "expr/functions/utf16.hpp"
#include "expr/java/library.hpp"
#include "expr/lift.hpp"
#include "expr/regex/java_regex.hpp"

namespace samovar::java {
namespace {

// One `%...` of java.util.Formatter.
struct Specifier {
  bool has(char flag) const { return flags.find(flag) != std::string::npos; }

  std::string flags;
  int64_t width = 0;
  std::optional<int64_t> precision;
  char conversion = 's';
  NumberSymbols symbols;
};

void write_number(std::string& out, const Decimal& value, bool is_negative, const Specifier& specifier) {
  const int64_t places = specifier.conversion == 'd' ? 0 : specifier.precision.value_or(6);
  const std::string digits = value.abs().rescale(static_cast<int32_t>(places), Rounding::HalfUp).to_plain_string();
  const size_t whole = std::min(digits.find('.'), digits.size());
  std::string text;
  for (size_t i = 0; i < whole; ++i) {
    if (i > 0 && (whole - i) % 3 == 0 && specifier.has(',')) text += specifier.symbols.group;
    text += digits[i];
  }
  if (whole < digits.size()) text += specifier.symbols.decimal + digits.substr(whole + 1);
  if (is_negative && specifier.has('(')) text += ')';
  out += is_negative ? (specifier.has('(') ? "(" : "-") : specifier.has('+') ? "+" : specifier.has(' ') ? " " : "";
  fn::pad_left(out, text, "0", specifier.has('0') ? specifier.width - std::ssize(out) : 0);
}

Expr converted(const Value& value, const Specifier& specifier, const ValueSettings& settings) {
  const bool is_whole = value.type == Class::Int || value.type == Class::Long;
  const char conversion = specifier.conversion;
  if (conversion == 's' || (conversion == 'b' && value.type == Class::Boolean) ||
      (conversion == 'c' && value.type == Class::Char)) {
    const Expr text =
        text_of(conversion == 'b' ? Value{value.type, fn::if_null(value.value, fn::boolean(false))} : value, settings);
    return specifier.precision ? fn::slice(text, fn::integer(0), fn::integer(*specifier.precision)) : text;
  }
  if (conversion == 'x' && is_whole) {
    const auto hex = [specifier, mask = value.type == Class::Int ? UINT32_MAX : UINT64_MAX](std::string& out,
                                                                                            int64_t number) {
      fn::pad_left(out, fmt::format("{:x}", number & mask), "0", specifier.has('0') ? specifier.width : 0);
    };
    return lift("hex", Purity::Partial, hex, value.value);
  }
  if (conversion == 'f' && value.type == Class::Double) {
    const auto write = [specifier](std::string& out, double number) {
      if (std::isfinite(number)) return write_number(out, Decimal::shortest(number), std::signbit(number), specifier);
      out = java_double_string(number);
    };
    return lift("format", Purity::Partial, write, value.value);
  }
  if ((conversion == 'd' && is_whole) || (conversion == 'f' && value.type == Class::BigDecimal)) {
    const auto write = [specifier](std::string& out, const Decimal& number) {
      write_number(out, number, number.sign() < 0, specifier);
    };
    return lift("format", Purity::Partial, write, convert(value.value, Type::Decimal, {}, settings));
  }
  throw unsupported("formatting a {} with %{} is not supported", class_name(value.type), conversion);
}

Expr padded(const Expr& text, const Specifier& specifier) {
  const auto pad = [width = specifier.width, pad = specifier.has('-') ? fn::pad_right : fn::pad_left](
                       std::string& out, std::optional<std::string_view> value) {
    pad(out, value.value_or("null"), " ", width);
  };
  return lift("pad", Purity::Partial, pad, text);
}

}  // namespace

Expr format_values(const Expr& pattern, std::span<const Value> arguments, const ValueSettings& settings) {
  const std::optional<std::string> text = fn::known_text(pattern);
  if (!text) throw unsupported("String.format with a format that varies is not supported");
  const JavaRegex syntax(R"(%(?:(\d{1,4})\$)?([-+ 0,(]*)(\d{1,6})?(?:\.(\d{1,4}))?(.?))", JavaRegex::Extent::Anywhere);
  std::vector<Expr> parts;
  size_t done = 0, next = 0;
  while (const JavaRegex::Match match = syntax.find(*text, done)) {
    const auto group = [&](size_t number) { return match.group(*text, number).value_or(""); };
    parts.push_back(constant_text_of(text->substr(done, match.bounds[0] - done)));
    done = match.bounds[1];
    const uint8_t letter = group(5).empty() ? '?' : group(5).front();
    if (letter == '%' || letter == 'n') {
      parts.push_back(constant_text_of(letter == '%' ? "%" : "\n"));
      continue;
    }
    const size_t index = group(1).empty() ? next++ : *parse_integer(group(1)) - 1;
    if (index >= arguments.size()) throw invalid("the format {} needs more values", shown(*text));
    const Specifier specifier{std::string(group(2)), parse_integer(group(3)).value_or(0), parse_integer(group(4)),
                              static_cast<char>(std::tolower(letter)), number_symbols(LocaleId(settings.locale))};
    const Expr part = padded(converted(arguments[index], specifier, settings), specifier);
    parts.push_back(std::isupper(letter) != 0 ? fn::upper_case(part) : part);
  }
  parts.push_back(constant_text_of(text->substr(done)));
  return fn::concatenate(std::move(parts));
}

}  // namespace samovar::java
