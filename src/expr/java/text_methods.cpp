#include <unicode/uchar.h>

#include <algorithm>

#include "base/strings.hpp"
#include "expr/convert.hpp"
#include "expr/functions/apply.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/compiled.hpp"
#include "expr/functions/escapes.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/patterns.hpp"
#include "expr/functions/random.hpp"
#include "expr/functions/similarity.hpp"
#include "expr/functions/text.hpp"
#include "expr/functions/utf16.hpp"
#include "expr/java/library.hpp"

namespace samovar::java {
namespace {

using View = std::string_view;

Expr text_at(const Call& call, size_t index) { return text_of(call.values[index], call.settings); }

void substring(std::string& out, View text, int64_t begin, int64_t end) {
  if (begin < 0 || begin > end || end > fn::utf16_length(text))
    throw invalid("{} has no part from {} to {}", shown(text), begin, end);
  out = fn::utf16_slice(text, begin, end);
}

int64_t char_at(View text, int64_t index) {
  const std::u16string units = fn::to_utf16(text);
  if (index < 0 || index >= std::ssize(units)) throw invalid("{} has no character at {}", shown(text), index);
  return units[index];
}

int64_t compare_to(View left, View right) {
  const std::u16string a = fn::to_utf16(left), b = fn::to_utf16(right);
  const auto [x, y] = std::ranges::mismatch(a, b);
  return x != a.end() && y != b.end() ? *x - *y : std::ssize(a) - std::ssize(b);
}

Expr last_index_of(const Expr& text, const Expr& part, const Expr& from) {
  return fn::apply("last_index_of", fn::last_index_of, text, part, from);
}

Expr is_empty(const Expr& text) { return fn::is_null(text, true); }
Expr is_blank(const Expr& text) { return is_empty(trim(text, Trim::Both)); }
Expr java_trim(const Expr& text) { return fn::apply("trim", fn::java_trimmed, text); }

Format charset_at(const Call& call, size_t index) {
  if (index >= call.values.size()) return {};
  const std::optional<std::string> name = fn::known_text(call[index]);
  if (!name) throw unsupported("a charset that varies is not supported");
  return {.encoding = *name};
}

Expr decoded(const Expr& bytes, const Format& format, const Call& call) {
  return convert(bytes, Type::String, format, {.charset = call.settings.charset, .empty_is_null = false});
}

Expr padded(const Call& call, void (*pad)(std::string&, View, View, int64_t)) {
  return fn::apply("pad", Purity::Partial, pad, call[0],
                   call.values.size() > 2 ? text_at(call, 2) : constant_text_of(" "), call[1]);
}

template <auto Test>
Expr character_test(const Call& call) {
  return fn::apply("character_test", +[](int64_t code) { return Test(static_cast<UChar32>(code)) != 0; }, call[0]);
}

constexpr auto methods = std::to_array<Method>({
    {"String|StringBuilder.length()i", [](const Call& a) { return fn::length(a[0]); }},
    {"String.isEmpty()z", [](const Call& a) { return is_empty(a[0]); }},
    {"String.trim()s", [](const Call& a) { return java_trim(a[0]); }},
    {"String.intern()s", [](const Call& a) { return a[0]; }},
    {"String.toUpperCase()s", [](const Call& a) { return fn::upper_case(a[0]); }},
    {"String.toLowerCase()s", [](const Call& a) { return fn::lower_case(a[0]); }},
    {"String|StringBuilder.substring(i;i)s", [](const Call& a) { return fn::apply("substring", Purity::Partial, substring, a[0], a[1], a.at_or(2, fn::length(a[0]))); }},
    {"String|StringBuilder.charAt(i)c", [](const Call& a) { return fn::apply("char_at", Purity::Partial, char_at, a[0], a[1]); }},
    {"String.indexOf(s;i)i", [](const Call& a) { return fn::index_of(a[0], a[1], a.at_or(2, fn::integer(0))); }},
    {"String.indexOf(c;i)i", [](const Call& a) { return fn::index_of(a[0], text_at(a, 1), a.at_or(2, fn::integer(0))); }},
    {"String.lastIndexOf(s;i)i", [](const Call& a) { return last_index_of(a[0], a[1], a.at_or(2, fn::integer(INT32_MAX))); }},
    {"String.lastIndexOf(c;i)i", [](const Call& a) { return last_index_of(a[0], text_at(a, 1), a.at_or(2, fn::integer(INT32_MAX))); }},
    {"String.contains(s)z", [](const Call& a) { return fn::contains(a[0], a[1]); }},
    {"String.startsWith(s)z", [](const Call& a) { return fn::starts_with(a[0], a[1]); }},
    {"String.endsWith(s)z", [](const Call& a) { return fn::ends_with(a[0], a[1]); }},
    {"String.equalsIgnoreCase(S)z", [](const Call& a) { return fn::if_null(fn::apply("equals_ignoring_case", equals_ignoring_case, a[0], a[1]), fn::boolean(false)); }},
    {"String.compareTo(s)i", [](const Call& a) { return fn::apply("compare_to", compare_to, a[0], a[1]); }},
    {"String.compareToIgnoreCase(s)i", [](const Call& a) { return fn::apply("compare_to", compare_to, fn::lower_case(a[0]), fn::lower_case(a[1])); }},
    {"String.hashCode()i", [](const Call& a) { return fn::apply("hash_code", +[](View text) -> int64_t { return fn::hash_code(text); }, a[0]); }},
    {"String.concat(s)s", [](const Call& a) { return fn::concatenate({a[0], a[1]}); }},
    {"String.replace(ss)s", [](const Call& a) { return fn::replace_text(a[0], a[1], a[2]); }},
    {"String.replace(cc)s", [](const Call& a) { return fn::replace_text(a[0], text_at(a, 1), text_at(a, 2)); }},
    {"String.replaceAll(ss)s", [](const Call& a) { return fn::replace_matches(a[0], a[1], a[2]); }},
    {"String.replaceFirst(ss)s", [](const Call& a) { return fn::replace_matches(a[0], a[1], a[2], false); }},
    {"String.matches(s)z", [](const Call& a) { return fn::matches(a[0], a[1]); }},
    {"String.getBytes(;s)y", [](const Call& a) { return convert(a[0], Type::Binary, charset_at(a, 1), a.settings); }},
    {"byte[].length()i", [](const Call& a) { return fn::apply("size", +[](View bytes) -> int64_t { return std::ssize(bytes); }, a[0]); }},
    {"String::new(;s)s", [](const Call& a) { return a.at_or(0, constant_text_of("")); }},
    {"String::new(y;s)s", [](const Call& a) { return decoded(a[0], charset_at(a, 1), a); }},
    {"String::valueOf(o)s", [](const Call& a) { return text_at(a, 0); }},
    {"StringBuilder|StringBuffer::new(;s)u", [](const Call& a) { return a.at_or(0, constant_text_of("")); }},
    {"StringBuilder.append(o)u", [](const Call& a) { return fn::concatenate({a[0], text_at(a, 1)}); }},
    {"StringBuilder.reverse()u", [](const Call& a) { return fn::map_text("reverse", fn::reverse, a[0]); }},
    {"Character::isDigit(i)z", character_test<u_isdigit>},
    {"Character::isLetter(i)z", character_test<u_isalpha>},
    {"Character::isLetterOrDigit(i)z", character_test<u_isalnum>},
    {"Character::isUpperCase(i)z", character_test<u_isUUppercase>},
    {"Character::isLowerCase(i)z", character_test<u_isULowercase>},
    {"Character::isWhitespace(i)z", character_test<u_isWhitespace>},
    {"URLEncoder::encode(s;s)s", [](const Call& a) { return fn::map_text("encode_url", fn::encode_url, convert(a[0], Type::Binary, charset_at(a, 1), a.settings)); }},
    {"URLDecoder::decode(s;s)s", [](const Call& a) { return decoded(fn::as_binary(fn::apply("decode_url", Purity::Partial, fn::decode_url, a[0])), charset_at(a, 1), a); }},
    {"UUID::randomUUID()u", [](const Call&) { return fn::random_uuid(4); }},
    {"StringUtils::isEmpty(S)z", [](const Call& a) { return is_empty(a[0]); }},
    {"StringUtils::isNotEmpty(S)z", [](const Call& a) { return fn::is_false(is_empty(a[0])); }},
    {"StringUtils::isBlank(S)z", [](const Call& a) { return is_blank(a[0]); }},
    {"StringUtils::isNotBlank(S)z", [](const Call& a) { return fn::is_false(is_blank(a[0])); }},
    {"StringUtils::trim(S)s", [](const Call& a) { return java_trim(a[0]); }},
    {"StringUtils::upperCase(S)s", [](const Call& a) { return fn::upper_case(a[0]); }},
    {"StringUtils::lowerCase(S)s", [](const Call& a) { return fn::lower_case(a[0]); }},
    {"StringUtils::defaultString(S;S)s", [](const Call& a) { return fn::if_null(a[0], a.at_or(1, constant_text_of(""))); }},
    {"StringUtils::left(Si)s", [](const Call& a) { return fn::slice(a[0], fn::integer(0), a[1]); }},
    {"StringUtils::leftPad(Si;o)s", [](const Call& a) { return padded(a, fn::pad_left); }},
    {"StringUtils::rightPad(Si;o)s", [](const Call& a) { return padded(a, fn::pad_right); }},
    {"StringUtils::repeat(Si)s", [](const Call& a) { return fn::repeat(a[0], a[1]); }},
    {"StringUtils::reverse(S)s", [](const Call& a) { return fn::map_text("reverse", fn::reverse, a[0]); }},
    {"StringUtils::getLevenshteinDistance(ss)i", [](const Call& a) {
       return fn::apply("levenshtein", Purity::Partial, +[](View x, View y) { return fn::levenshtein(fn::to_utf16(x), fn::to_utf16(y)); }, a[0], a[1]);
     }},
});

}  // namespace

std::span<const Method> text_methods() { return methods; }

}  // namespace samovar::java
