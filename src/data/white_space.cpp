#include "data/white_space.hpp"

#include "base/strings.hpp"

namespace samovar {
namespace {

constexpr size_t wide_size = 3;  // All white space outside ASCII takes three bytes.

bool is_ascii_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r') || (c >= '\x1C' && c <= '\x1F'); }

bool is_wide_space(std::string_view bytes) {
  if (bytes.size() < wide_size || bytes.front() < '\xE1' || bytes.front() > '\xE3') return false;
  const char32_t c = take_code_point(bytes);
  return c == 0x3000 || (c >= 0x2000 && c <= 0x200A && c != 0x2007) || c == 0x1680 || c == 0x180E || c == 0x2028 ||
         c == 0x2029 || c == 0x205F;
}

}  // namespace

std::string_view without_white_space(std::string_view text, Trim sides) {
  while ((sides == Trim::Left || sides == Trim::Both) && !text.empty()) {
    const bool narrow = is_ascii_space(text.front());
    if (!narrow && !is_wide_space(text)) break;
    text.remove_prefix(narrow ? 1 : wide_size);
  }
  while ((sides == Trim::Right || sides == Trim::Both) && !text.empty()) {
    const bool narrow = is_ascii_space(text.back());
    if (!narrow && (text.size() < wide_size || !is_wide_space(text.substr(text.size() - wide_size)))) break;
    text.remove_suffix(narrow ? 1 : wide_size);
  }
  return text;
}

}  // namespace samovar
