#include "base/strings.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "base/charset.hpp"
#include "clover/ctl/library.hpp"
#include "data/white_space.hpp"
#include "expr/convert.hpp"
#include "expr/functions/escapes.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/text.hpp"
#include "expr/functions/utf16.hpp"

namespace samovar::clover::ctl {
namespace {

using View = std::string_view;

// `change` gives what a character becomes, or a negative number to drop it.
template <class Change>
void each_character(std::string& out, View text, const Change& change) {
  while (!text.empty()) {
    if (const UChar32 changed = change(static_cast<UChar32>(take_code_point(text))); changed >= 0)
      append_utf8(out, changed);
  }
}

template <UChar32 (*Change)(UChar32)>
void changed(const Call& call) {
  each_character(call.out(), call.text(0), Change);
}

bool is_in(UChar32 c, uint32_t categories) { return (U_GET_GC_MASK(c) & categories) != 0; }
UChar32 unless_space(UChar32 c) { return u_isWhitespace(c) != 0 ? -1 : c; }
UChar32 if_ascii(UChar32 c) { return c < 0x80 ? c : -1; }
UChar32 if_printable(UChar32 c) { return is_in(c, U_GC_C_MASK) ? -1 : c; }

void keep_alphanumeric(const Call& call) {
  const uint32_t kept = (call.flag(1, true) ? U_GC_L_MASK : 0) | (call.flag(2, true) ? U_GC_ND_MASK : 0);
  each_character(call.out(), call.text(0), [&](UChar32 c) { return kept == 0 || is_in(c, kept) ? c : -1; });
}

void translate(const Call& call) {
  const std::u16string from = fn::to_utf16(call.text(1)), to = fn::to_utf16(call.text(2));
  each_character(call.out(), call.text(0), [&](UChar32 c) -> UChar32 {
    const size_t at = c > 0xFFFF ? View::npos : from.find(static_cast<char16_t>(c));
    return at == View::npos ? c : at < to.size() ? to[at] : -1;
  });
}

// Tabs and line ends are not blank.
bool is_blank(View text) {
  while (!text.empty()) {
    if (!is_in(static_cast<UChar32>(take_code_point(text)), U_GC_Z_MASK)) return false;
  }
  return true;
}

std::string normalised(View text, View form) {
  const std::string name = fold_case(form);
  if (name != "nfc" && name != "nfd" && name != "nfkc" && name != "nfkd")
    throw invalid("{} is not one of NFC, NFD, NFKC and NFKD", shown(form));
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normaliser = icu::Normalizer2::getInstance(
      nullptr, name.size() == 3 ? "nfc" : "nfkc", name.back() == 'c' ? UNORM2_COMPOSE : UNORM2_DECOMPOSE, status);
  std::string result;
  if (normaliser != nullptr) normaliser->normalize(icu::UnicodeString::fromUTF8(text), status).toUTF8String(result);
  if (U_FAILURE(status) != 0) throw environment("Unicode's tables cannot be read: {}", u_errorName(status));
  return result;
}

void remove_diacritics(const Call& call) {
  if (fn::is_ascii(call.text(0))) return call.give_text(call.text(0));
  fn::remove_accents(call.out(), call.text(0));
}

int64_t not_negative(const Call& call, size_t index) {
  if (call.whole(index) < 0 && !call.environment.is_tl())
    throw invalid("the position or length {} is negative", call.whole(index));
  return call.whole(index);
}

void substring(const Call& call) {
  const int64_t from = not_negative(call, 1);
  call.give_text(fn::utf16_slice(call.text(0), from, call.size() > 2 ? from + not_negative(call, 2) : INT32_MAX));
}

void left(const Call& call) {
  const int64_t length = not_negative(call, 1);
  fn::pad_right(call.out(), fn::utf16_slice(call.text(0), 0, length), " ", call.flag(2) ? length : 0);
}

void right(const Call& call) {
  if (!call.has(0) && !call.flag(2)) return;
  const int64_t length = not_negative(call, 1), end = fn::utf16_length(call.text(0));
  fn::pad_left(call.out(), fn::utf16_slice(call.text(0), end - length, end), " ", call.flag(2) ? length : 0);
}

template <auto Pad>
void padded(const Call& call) {
  const View filler = call.size() > 2 ? call.text(2) : " ";
  if (fn::utf16_length(filler) != 1) throw invalid("the filler {} is not one character", shown(filler));
  Pad(call.out(), call.text(0), filler, not_negative(call, 1));
}

View exact_part(View text, int64_t from, int64_t length) {
  if (from < 0 || length < 0 || from + length > fn::utf16_length(text))
    throw invalid("{} has no {} characters from position {}", shown(text), length, from);
  return fn::utf16_slice(text, from, from + length);
}

void char_at(const Call& call) { call.give_text(call.has(0) ? exact_part(call.text(0), call.whole(1), 1) : ""); }

void cut(const Call& call) {
  const std::vector<Value>& bounds = call.collection(1).items;
  if (bounds.size() % 2 != 0 ||
      !std::ranges::all_of(bounds, [](const Value& bound) { return is_numeric(bound.kind); })) {
    throw invalid("cut needs pairs of a position and a length");
  }
  Collection& parts = call.new_list();
  for (size_t i = 0; i < bounds.size(); i += 2) {
    parts.add().start_text() += exact_part(call.text(0), static_cast<int32_t>(to_whole(bounds[i])),
                                           static_cast<int32_t>(to_whole(bounds[i + 1])));
  }
}

// TL skips a null.
void concat(const Call& call) {
  std::string& out = call.out();
  for (const Value* part : call.arguments) {
    if (!part->is_null() || !call.environment.is_tl()) call.environment.append_text(out, *part);
  }
}

Expr concat_columns(const ColumnCall& call) {
  std::vector<Expr> parts;
  for (const Expr& part : call.arguments) {
    if (part->type != Type::String) return nullptr;
    parts.push_back(fn::if_null(part, constant_text_of(call.environment.is_tl() ? "" : "null")));
  }
  return fn::concatenate(std::move(parts));
}

void join_items(const Call& call) {
  std::string& out = call.out();
  for (size_t i = 1; i < call.size(); ++i) {
    if (!call.has(i)) continue;
    const bool is_map = call[i].kind == Kind::Map, has_items = is_map || call[i].kind == Kind::List;
    const std::span<const Value> items =
        has_items ? std::span<const Value>(call.collection(i).items) : std::span(&call[i], 1);
    for (size_t k = 0; k < items.size(); ++k) {
      if (k > 0) out += call.text(0);
      if (is_map) call.environment.append_text(out, call.collection(i).keys[k]);
      if (is_map) out += '=';
      call.environment.append_text(out, items[k]);
    }
    if (i + 1 < call.size()) out += call.text(0);
  }
}

void join_unless_blank(const Call& call) {
  std::string& out = call.out();
  for (size_t i = 1; i < call.size(); ++i) {
    if (!is_blank(without_white_space(call.text(i), Trim::Both)))
      out.append(out.empty() ? "" : call.text(0)).append(call.text(i));
  }
}

void length(const Call& call) {
  const Value& value = call[0];
  if (is_collection(value.kind)) return call.give(std::ssize(value.collection->items));
  if (call.has(0) && value.kind != Kind::String && value.kind != Kind::Bytes)
    throw invalid("a {} has no length", kind_name(value.kind));
  call.give(value.kind == Kind::Bytes ? std::ssize(value.text) : fn::utf16_length(call.text(0)));
}

void chop_end(const Call& call) {
  const View text = call.text(0);
  if (call.size() == 1) return call.give_text(text.substr(0, text.find_last_not_of("\r\n") + 1));
  call.give_text(text.substr(0, text.size() - (text.ends_with(call.text(1)) ? call.text(1).size() : 0)));
}

// Clover only counts the digits.
template <size_t MostDigits>
void is_whole_number(const Call& call) {
  const View digits = call.text(0).substr(call.text(0).starts_with('-') ? 1 : 0);
  call.give_flag(!digits.empty() && digits.size() <= MostDigits &&
                 digits.find_first_not_of("0123456789") == View::npos);
}

void code_point_at(const Call& call) {
  exact_part(call.text(0), call.whole(1), 1);
  View rest = fn::utf16_slice(call.text(0), call.whole(1), INT32_MAX);
  call.give(fn::utf16_slice(call.text(0), 0, call.whole(1)).size() + rest.size() == call.text(0).size()
                ? take_code_point(rest)
                : static_cast<char32_t>(fn::to_utf16(call.text(0))[call.whole(1)]));
}

bool is_code_point(int64_t code) { return code >= 0 && code <= 0x10FFFF; }

void from_code_point(const Call& call) {
  if (!is_code_point(call.whole(0))) throw invalid("{} is not a code point", call.whole(0));
  append_utf8(call.out(), U_IS_SURROGATE(call.whole(0)) ? '?' : static_cast<char32_t>(call.whole(0)));
}

std::string charset_at(const Call& call, size_t index) {
  return std::string(call.has(index) ? call.text(index) : "UTF-8");
}

constexpr auto functions = std::to_array<Builtin>({
    {"1 concat(o?*)s", concat, concat_columns},
    {"2 concat(;s?*)s", concat, concat_columns},
    {"2 concatWithSeparator(s;s?*)s", join_unless_blank},
    {"1 join(s?o?*)s", join_items},
    {"2 join(s?L)s", join_items},
    {"2 join(s?M)s", join_items},
    {"1 uppercase(s)s", changed<u_toupper>},
    {"1 lowercase(s)s", changed<u_tolower>},
    {"2 upperCase(s!)s", [](const Call& c) { fn::upper_case(c.out(), c.text(0)); },
     [](const ColumnCall& c) { return fn::upper_case(c[0]); }},
    {"2 lowerCase(s!)s", [](const Call& c) { fn::lower_case(c.out(), c.text(0)); },
     [](const ColumnCall& c) { return fn::lower_case(c[0]); }},
    {"1 trim(s)s", [](const Call& c) { c.give_text(without_white_space(c.text(0), Trim::Both)); },
     [](const ColumnCall& c) { return trim(c[0], Trim::Both); }},
    {"2 trim(s!)s", [](const Call& c) { c.give_text(without_white_space(c.text(0), Trim::Both)); },
     [](const ColumnCall& c) { return trim(c[0], Trim::Both); }},
    {"1 substring(sii)s", substring},
    {"2 substring(s!i;i)s", substring},
    {"1 left(si)s", left},
    {"2 left(s!i;b)s", left},
    {"1 right(si)s", right},
    {"2 right(s?i;b)s", right},
    {"2 lpad(s!i;s)s", padded<fn::pad_left>},
    {"2 rpad(s!i;s)s", padded<fn::pad_right>},
    {"1 char_at(s?i)s", char_at},
    {"2 charAt(si)s", char_at},
    {"12 cut(sL)S", cut},
    {"1 chop(s;s)s", chop_end},
    {"1 length(o)i", length},
    {"2 length(o?)i", length},
    {"1 index_of(ss;i)i", [](const Call& c) { c.give(fn::index_of(c.text(0), c.text(1), c.has(2) ? c.whole(2) : 0)); }},
    {"2 indexOf(s?s;i)i",
     [](const Call& c) { c.give(c.has(0) ? fn::index_of(c.text(0), c.text(1), c.has(2) ? c.whole(2) : 0) : -1); }},
    {"2 lastIndexOf(s?s;i)i",
     [](const Call& c) {
       c.give(c.has(0)
                  ? fn::last_index_of(c.text(0), c.text(1), c.has(2) ? std::max<int64_t>(c.whole(2), 0) : INT32_MAX)
                  : -1);
     }},
    {"12 count_char|countChar(ss)i",
     [](const Call& c) {
       exact_part(c.text(1), 0, 1);
       c.give(std::ranges::count(fn::to_utf16(c.text(0)), fn::to_utf16(c.text(1)).front()));
     }},
    {"2 startsWith(s?s)b", [](const Call& c) { c.give_flag(c.has(0) && c.text(0).starts_with(c.text(1))); }},
    {"2 endsWith(s?s)b", [](const Call& c) { c.give_flag(c.has(0) && c.text(0).ends_with(c.text(1))); }},
    {"2 contains(s?s)b", [](const Call& c) { c.give_flag(c.has(0) && c.text(0).find(c.text(1)) != View::npos); }},
    {"12 is_blank|isBlank(s?)b", [](const Call& c) { c.give_flag(is_blank(c.text(0))); }},
    {"2 isEmpty(s?)b", [](const Call& c) { c.give_flag(c.text(0).empty()); }},
    {"12 is_ascii|isAscii(s?)b", [](const Call& c) { c.give_flag(fn::is_ascii(c.text(0))); }},
    {"12 is_integer|isInteger(s?)b", is_whole_number<9>},
    {"12 is_long|isLong(s?)b", is_whole_number<18>},
    {"12 remove_diacritic|removeDiacritic(s!)s", remove_diacritics},
    {"12 remove_blank_space|removeBlankSpace(s!)s", changed<unless_space>},
    {"12 remove_nonprintable|removeNonPrintable(s!)s", changed<if_printable>},
    {"12 remove_nonascii|removeNonAscii(s!)s", changed<if_ascii>},
    {"12 get_alphanumeric_chars|getAlphanumericChars(s!;bb)s", keep_alphanumeric},
    {"12 translate(s!ss?)s", translate},
    {"2 reverse(s!)s", [](const Call& c) { fn::reverse(c.out(), c.text(0)); }},
    {"2 codePointAt(si)i", code_point_at},
    {"2 codePointToChar(i)s", from_code_point},
    {"2 codePointLength(i)i", [](const Call& c) { c.give(c.whole(0) > 0xFFFF ? 2 : 1); }},
    {"2 isValidCodePoint(i)b", [](const Call& c) { c.give_flag(is_code_point(c.whole(0))); }},
    {"2 unicodeNormalize(s!s)s", [](const Call& c) { c.give_text(normalised(c.text(0), c.text(1))); }},
    {"2 isUnicodeNormalized(s?s)b", [](const Call& c) { c.give_flag(normalised(c.text(0), c.text(1)) == c.text(0)); }},
    {"2 escapeUrlFragment(s!;s)s",
     [](const Call& c) { fn::encode_url(c.out(), transcode(c.text(0), "UTF-8", charset_at(c, 1))); }},
    {"2 unescapeUrlFragment(s!;s)s",
     [](const Call& c) {
       if (!is_utf8(charset_at(c, 1))) throw unsupported("unescapeUrlFragment is only supported for UTF-8");
       fn::decode_url(c.out(), c.text(0));
     }},
});

}  // namespace

std::span<const Builtin> string_functions() { return functions; }

}  // namespace samovar::clover::ctl
