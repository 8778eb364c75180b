#include <charconv>
#include <cmath>

#include "base/strings.hpp"
#include "clover/ctl/library.hpp"
#include "data/java_double.hpp"
#include "data/masks/date_mask.hpp"
#include "data/masks/number_mask.hpp"

namespace samovar::clover::ctl {
namespace {

using View = std::string_view;

struct LocalMask {
  NumberSymbols marks;
  NumberMask mask;
};

const LocalMask& local_mask_at(const Call& call, size_t index) {
  const View locale = call.has(index + 1) ? call.text(index + 1) : call.environment.settings.locale;
  return call.compiled<LocalMask>("number", {call.text(index), locale}, [&] {
    const NumberSymbols marks = number_symbols(LocaleId(locale));
    // TL ignores text after the number.
    return LocalMask{marks, NumberMask(call.text(index), marks, call.environment.is_tl())};
  });
}

const NumberMask& mask_at(const Call& call, size_t index) { return local_mask_at(call, index).mask; }

int radix_at(const Call& call, size_t index) {
  const int64_t radix = call.has(index) && is_numeric(call[index].kind) ? to_whole(call[index]) : 10;
  if (radix < 2 || radix > 36) throw invalid("the radix {} is not from 2 to 36", radix);
  return static_cast<int>(radix);
}

// As Java's Double.toHexString.
std::string hex_text(double value) {
  if (!std::isfinite(value)) return java_double_string(value);
  const std::string text = replace_all(fmt::format("{:a}", value), "+", "");
  return text.find('.') == View::npos ? replace_all(text, "p", ".0p") : text;
}

// `how` is where the radix or the mask stands.
void write_number(const Call& call, size_t how) {
  const Value& value = call[0];
  std::string& out = call.result.start_text();
  if (call.has(how) && call[how].kind == Kind::String) {
    const NumberMask& mask = mask_at(call, how);
    if (is_whole(value.kind)) return mask.write(value.whole, out);
    return value.kind == Kind::Decimal && !call.environment.is_tl() ? mask.write(value.decimal, out)
                                                                    : mask.write(to_number(value), out);
  }
  const int radix = radix_at(call, how);
  if (radix == 10) return append_text(out, value, Language::Tl, "", call.environment.zone);
  if (value.kind == Kind::Number && (radix == 16 || call.environment.is_tl())) {
    out = hex_text(value.number);
    return;
  }
  if (!is_whole(value.kind)) throw invalid("a {} cannot be written with the radix {}", kind_name(value.kind), radix);
  std::array<char, 65> digits{};
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value.whole, radix).ptr);
}

bool read_whole(View text, int radix, int64_t& whole) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.begin(), text.end(), whole, radix);
  return error == std::errc() && end == text.end();
}

// As Java's Double.parseDouble, which also reads what hex_text writes.
std::optional<double> read_double(View text) {
  const bool is_negative = text.starts_with("-0x");
  if (!is_negative && !text.starts_with("0x")) return parse_java_double(text);
  text.remove_prefix(text.find('x') + 1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, std::chars_format::hex);
  if (error != std::errc() || end != text.end() || text.find_first_of("pP") == View::npos) return std::nullopt;
  return is_negative ? -value : value;
}

// Digits before the point may be grouped even if the mask has no groups.
std::optional<Decimal> read_masked_decimal(const Call& call, size_t how) {
  const auto& [marks, mask] = local_mask_at(call, how);
  const View text = call.text(0), whole = text.substr(0, text.find(marks.decimal));
  if (whole.find(marks.group) == View::npos) return mask.read_decimal(text);
  return mask.read_decimal(replace_all(whole, marks.group, "").append(text.substr(whole.size())));
}

void read_number(const Call& call, Kind kind, size_t how) {
  const View text = call.text(0);
  const NumberMask* mask = call.has(how) && call[how].kind == Kind::String ? &mask_at(call, how) : nullptr;
  if (kind == Kind::Number) {
    if (const auto number = mask != nullptr ? mask->read_number(text) : read_double(text))
      return call.give_number(*number);
  } else if (kind == Kind::Decimal) {
    if (auto decimal = mask != nullptr ? read_masked_decimal(call, how) : Decimal::parse(text))
      return call.give_decimal(*std::move(decimal));
  } else if (is_whole(kind)) {
    int64_t whole = 0;
    bool fits = mask == nullptr && read_whole(text, radix_at(call, how), whole);
    if (const auto decimal = mask != nullptr ? mask->read_decimal(text) : std::nullopt;
        decimal && decimal->to_integer()) {
      whole = *decimal->to_integer();
      fits = call.environment.is_tl() || Decimal(whole) == *decimal;
    }
    if (fits && (kind == Kind::Long || whole == static_cast<int32_t>(whole))) return call.result.set_whole(kind, whole);
  }
  throw invalid("{} cannot be read as a value of the type {}{}", shown(text), kind_name(kind),
                mask != nullptr ? " with the mask " + shown(call.text(how)) : "");
}

void read_declared(const Call& call) { read_number(call, call.kind, 1); }

// The type that TL's second argument names.
Kind wanted_kind(const Call& call) {
  if (!call.has(1)) return Kind::Integer;
  if (const std::optional<Kind> kind = kind_named(symbols.at(call.whole(1)))) return *kind;
  throw invalid("{} is not a type", symbols.at(call.whole(1)));
}

void convert_exactly(const Call& call, const Value& value) {
  if (is_numeric(wanted_kind(call))) convert_number(value, wanted_kind(call), call.result);
  if (call.result.is_null() || compare(value, call.result) != 0)
    throw invalid("{} does not fit a {}", to_decimal(value).to_java_string(), kind_name(wanted_kind(call)));
}

void narrow(const Call& call) {
  const int64_t whole = to_whole(call[0]), limit = call.kind == Kind::Integer ? INT32_MAX : INT64_MAX;
  if (whole > limit || whole < -limit || std::fabs(to_number(call[0])) > 0x1p63) {
    throw invalid("{} is out of range for a {}", to_decimal(call[0]).to_java_string(), kind_name(call.kind));
  }
  call.give(whole);
}

void number_to_boolean(const Call& call) {
  const bool is_true = compare(call[0], whole_value(Kind::Integer, 0)) != 0;
  if (is_true && call.environment.is_tl() && compare(call[0], whole_value(Kind::Integer, 1)) != 0)
    throw invalid("only 0 and 1 are booleans");
  call.give_flag(is_true);
}

void read_boolean(const Call& call) {
  const auto is_among = [&](std::initializer_list<View> words) { return std::ranges::count(words, call.text(0)) > 0; };
  const bool is_true = is_among({"true", "T", "TRUE", "YES", "Y", "t", "1", "yes", "y"});
  if (!is_true && !is_among({"false", "F", "FALSE", "NO", "N", "f", "0", "no", "n"}))
    throw invalid("{} is not a boolean", shown(call.text(0)));
  call.give_flag(is_true);
}

void to_text(const Call& call) { call.environment.append_text(call.result.start_text(), call[0]); }

void convert_any(const Call& call) {
  const Kind from = call[0].kind, to = wanted_kind(call);
  if (from == to && from != Kind::Decimal) return call.result.share(call[0]);
  if (is_numeric(from) && is_numeric(to)) return convert_exactly(call, call[0]);
  if (is_numeric(from) && to == Kind::Boolean) return number_to_boolean(call);
  if (is_numeric(from) && to == Kind::String) return write_number(call, 2);
  if (from == Kind::Boolean && is_numeric(to)) return convert_exactly(call, whole_value(Kind::Integer, call.whole(0)));
  if ((from == Kind::Long && to == Kind::Date) || (from == Kind::Date && to == Kind::Long))
    return call.result.set_whole(to, call.whole(0));
  if (from == Kind::String && is_numeric(to)) return read_number(call, to, 2);
  if (from == Kind::String && to == Kind::Boolean) return read_boolean(call);
  if (from == Kind::String && to == Kind::Date) return call.give_date(read_date(call.text(0), call, 2));
  if (from == Kind::Date && to == Kind::String)
    return date_mask_at(call, 2).write(PreciseDate::of(call.date(0)), call.result.start_text());
  if (to == Kind::String) to_text(call);
}

// A decimal result is one of the default size.
void try_convert(const Call& call) {
  try {
    convert_any(call);
  } catch (const Error&) {
    call.result.kind = Kind::Null;
  }
  if (call.result.kind == Kind::Decimal) call.give_decimal(call.result.decimal.rescale(2, Rounding::Down));
}

constexpr auto functions = std::to_array<Builtin>({
    {"1 num2str(#;os)s", [](const Call& c) { write_number(c, 1); }},
    {"2 num2str(#!;s?s?)s", [](const Call& c) { write_number(c, 1); }},
    {"2 num2str(#!i)s", [](const Call& c) { write_number(c, 1); }},
    {"1 str2num(s;uos)u", [](const Call& c) { read_number(c, wanted_kind(c), 2); }},
    {"2 str2integer(s!;s?s?)i", read_declared},
    {"2 str2integer(s!i)i", read_declared},
    {"2 str2long(s!;s?s?)l", read_declared},
    {"2 str2long(s!i)l", read_declared},
    {"2 str2double(s!;s?s?)n", read_declared},
    {"2 str2decimal(s!;s?s?)d", read_declared},
    {"2 long2integer(l!)i", narrow},
    {"2 double2integer(n!)i", narrow},
    {"2 decimal2integer(d!)i", narrow},
    {"2 double2long(n!)l", narrow},
    {"2 decimal2long(d!)l", narrow},
    {"2 decimal2double(d!)n", [](const Call& c) { c.give_number(to_number(c[0])); }},
    {"1 num2num(#;u)u", [](const Call& c) { convert_exactly(c, c[0]); }},
    {"12 num2bool(#!)b", number_to_boolean},
    {"1 bool2num(b;u)u", [](const Call& c) { convert_exactly(c, whole_value(Kind::Integer, c.whole(0))); }},
    {"2 bool2num(b!)i", [](const Call& c) { c.give(c.whole(0)); }},
    {"12 str2bool(s!)b", read_boolean},
    {"12 to_string|toString(o?)s", to_text},
    {"1 try_convert(o!u;os)u", try_convert},
});

}  // namespace

std::span<const Builtin> conversion_functions() { return functions; }

}  // namespace samovar::clover::ctl
