#include "formats/excel/cell.hpp"

#include <unicode/unistr.h>

#include <cmath>

#include "data/scalars.hpp"

namespace samovar::excel {
namespace {

constexpr double serial_of_1970 = 25569, serial_of_1904 = 1462, first_of_march_1900 = 61;

}  // namespace

std::optional<Position> parse_position(std::string_view text) {
  uint32_t row = 0, column = 0;
  size_t at = text.starts_with('$') ? 1 : 0;
  for (; at < text.size() && (text[at] | 32) >= 'a' && (text[at] | 32) <= 'z' && column <= most_columns; ++at) {
    column = (column * 26) + (text[at] & 31);
  }
  if (at < text.size() && text[at] == '$') ++at;
  for (; at < text.size() && text[at] >= '0' && text[at] <= '9' && row <= most_rows; ++at) {
    row = (row * 10) + (text[at] - '0');
  }
  if (at < text.size() || row - 1 >= most_rows || column - 1 >= most_columns) return std::nullopt;
  return Position{row - 1, column - 1};
}

std::string column_name(uint32_t column) {
  return (column >= 26 ? column_name((column / 26) - 1) : "") + static_cast<char>('A' + (column % 26));
}

double wall_time_of(double serial, bool is_1904) {
  const double shift = is_1904 ? serial_of_1904 : serial < first_of_march_1900 ? 1 : 0;
  return std::round(serial * millis_per_day) + ((shift - serial_of_1970) * millis_per_day);
}

double serial_of(double wall_time, bool is_1904) {
  const double serial = (wall_time + (serial_of_1970 * millis_per_day)) / millis_per_day;
  return serial - (is_1904 ? serial_of_1904 : serial < first_of_march_1900 ? 1 : 0);
}

bool is_date_format(uint32_t id, std::string_view code) {
  // 27 to 36 and 50 to 58 are the dates of Chinese, Japanese and Korean workbooks.
  if (code.empty())
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 58 && id != 48 && id != 49);
  for (size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    const char byte = code[at];
    if (byte == '\\' || byte == '_' || byte == '*') {
      ++at;
    } else if (byte == '"' || byte == '[') {
      const size_t end = code.find(byte == '"' ? '"' : ']', at + 1);
      if (end == std::string_view::npos) return false;
      if (byte == '[' && end > at + 1 && code.find_first_not_of("hHmMsS", at + 1) == end) return true;
      at = end;
    } else if (byte == '#' || byte == '0' || byte == '?') {
      return false;
    } else if (std::string_view("yYmMdDhHsS").find(byte) != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

std::u16string to_utf16(std::string_view text) {
  const icu::UnicodeString units = icu::UnicodeString::fromUTF8(text);
  return {units.getBuffer(), static_cast<size_t>(units.length())};
}

void append_utf16(std::string& out, std::u16string_view units) {
  icu::UnicodeString(0, units.data(), static_cast<int32_t>(units.size())).toUTF8String(out);
}

}  // namespace samovar::excel
