#include "expr/functions/utf16.hpp"

#include <unicode/utf16.h>

#include <algorithm>

#include "base/strings.hpp"
#include "data/digits.hpp"

namespace samovar::fn {
namespace {

// Counted at a character's first byte.
int units_of(char byte) {
  const auto value = static_cast<uint8_t>(byte);
  return static_cast<int>((value & 0xC0) != 0x80) + static_cast<int>(value >= 0xF0);
}

// The byte where the character that holds a unit starts or, with `up`, the first that starts no earlier than it.
size_t offset_of(std::string_view text, int64_t unit, bool up) {
  int64_t before = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const int units = units_of(text[i]);
    if (units != 0 && (up ? before >= unit : before + units > unit)) return i;
    before += units;
  }
  return text.size();
}

int64_t unit_at(std::string_view text, size_t offset) {
  return offset == std::string_view::npos ? -1 : utf16_length(text.substr(0, offset));
}

}  // namespace

bool is_ascii(std::string_view text) {
  uint64_t seen = 0;
  size_t i = 0;
  for (; i + 8 <= text.size(); i += 8) seen |= load_word(text.data() + i);
  for (; i < text.size(); ++i) seen |= static_cast<uint8_t>(text[i]);
  return (seen & in_every_byte(0x80)) == 0;
}

int64_t utf16_length(std::string_view text) {
  if (is_ascii(text)) return std::ssize(text);
  int64_t length = 0;
  for (const char byte : text) length += units_of(byte);
  return length;
}

int compare_utf16(std::string_view a, std::string_view b) {
  const auto [x, y] = std::ranges::mismatch(a, b);
  if (x == a.end() || y == b.end()) return static_cast<int>(x != a.end()) - static_cast<int>(y != b.end());
  // U+E000 to U+FFFF come after the surrogates that spell the higher planes.
  const auto rank = [](uint8_t byte) { return byte == 0xEE || byte == 0xEF ? byte + 0x10 : byte; };
  return rank(*x) - rank(*y);
}

std::string_view utf16_slice(std::string_view text, int64_t begin, int64_t end) {
  begin = std::clamp<int64_t>(begin, 0, std::ssize(text));
  end = std::clamp<int64_t>(end, begin, std::ssize(text));
  if (is_ascii(text.substr(0, end))) return text.substr(begin, end - begin);
  const size_t first = offset_of(text, begin, true);
  return text.substr(first, std::max(first, offset_of(text, end, false)) - first);
}

int64_t index_of(std::string_view text, std::string_view part, int64_t from) {
  return unit_at(text, text.find(part, offset_of(text, from, true)));
}

int64_t last_index_of(std::string_view text, std::string_view part, int64_t from) {
  return from < 0 ? -1 : unit_at(text, text.rfind(part, offset_of(text, from, false)));
}

std::u16string to_utf16(std::string_view text) {
  if (is_ascii(text)) return {text.begin(), text.end()};
  std::u16string units;
  while (!text.empty()) {
    const char32_t c = take_code_point(text);
    if (c > 0xFFFF) units += U16_LEAD(c);
    units += c > 0xFFFF ? U16_TRAIL(c) : static_cast<char16_t>(c);
  }
  return units;
}

void append_utf16(std::string& out, std::u16string_view units) {
  for (size_t i = 0; i < units.size(); ++i) {
    if (U16_IS_LEAD(units[i]) && i + 1 < units.size() && U16_IS_TRAIL(units[i + 1])) {
      append_utf8(out, U16_GET_SUPPLEMENTARY(units[i], units[i + 1]));
      ++i;
    } else {
      append_utf8(out, U16_IS_SURROGATE(units[i]) ? U'?' : static_cast<char32_t>(units[i]));
    }
  }
}

int32_t hash_code(std::string_view text) {
  uint32_t hash = 0;
  for (const char16_t unit : to_utf16(text)) hash = (31 * hash) + unit;
  return static_cast<int32_t>(hash);
}

}  // namespace samovar::fn
