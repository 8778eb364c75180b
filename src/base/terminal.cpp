#include "base/terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unicode/uchar.h>

#include <cstdlib>

#include "base/strings.hpp"

namespace samovar {
namespace {

size_t width_of(char32_t code_point) {
  const auto c = static_cast<UChar32>(code_point);
  if (c < 0x300) return 1;
  const int syllable_part = u_getIntPropertyValue(c, UCHAR_HANGUL_SYLLABLE_TYPE);
  if ((U_GET_GC_MASK(c) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0 || syllable_part == U_HST_VOWEL_JAMO ||
      syllable_part == U_HST_TRAILING_JAMO) {
    return 0;
  }
  const int width = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

std::string printable(char32_t c) {
  if (const size_t known = std::u32string_view(U"\n\r\t").find(c); known != std::string_view::npos) {
    return {'\\', "nrt"[known]};
  }
  if (c < ' ' || (c >= 0x7F && c < 0xA0)) return fmt::format("\\x{:02X}", static_cast<unsigned>(c));
  std::string text;
  append_utf8(text, c);
  return text;
}

}  // namespace

size_t terminal_columns(int descriptor) {
  constexpr size_t usual_columns = 80;
  winsize size{};
  const char* kind = std::getenv("TERM");
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || (kind != nullptr && kind == std::string_view("dumb"))) return 0;
  return size.ws_col > 0 ? size.ws_col : usual_columns;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) width += width_of(take_code_point(text));
  return width;
}

std::string fitted(std::string_view text, size_t width) {
  constexpr std::string_view dots = "...";
  std::string line;
  size_t used = 0, before_dots = 0;
  while (!text.empty()) {
    const std::string next = printable(take_code_point(text));
    used += display_width(next);
    if (used > width) return line.substr(0, before_dots).append(dots.substr(0, width));
    line += next;
    if (used + dots.size() <= width) before_dots = line.size();
  }
  return line;
}

}  // namespace samovar
