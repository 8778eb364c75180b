#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace samovar::excel {

enum class CellKind : uint8_t {
  Blank,
  Number,
  Date,  // `number` counts milliseconds since the clock showed 1970.
  Boolean,
  Text,
  Formula,  // Only written. A reader gives the stored result.
  Stored,   // Only written: `text` is a cell of the older workbook, in its format's own form.
};

struct Cell {
  CellKind kind = CellKind::Blank;
  uint32_t column = 0, style = 0;
  double number = 0;
  std::string_view text;
};

constexpr uint32_t most_rows = 1 << 20, most_columns = 1 << 14;

// Both count from 0.
struct Position {
  uint32_t row = 0, column = 0;
};
// "B3" or "$B$3".
std::optional<Position> parse_position(std::string_view text);
std::string column_name(uint32_t column);

// Between a Date cell's number and a workbook's count of days. The 1900 system has a 29 February 1900.
double wall_time_of(double serial, bool is_1904);
double serial_of(double wall_time, bool is_1904);

// Whether a number format shows a date or a time. `code` is empty for a built-in one.
bool is_date_format(uint32_t id, std::string_view code);

std::u16string to_utf16(std::string_view text);
void append_utf16(std::string& out, std::u16string_view units);

}  // namespace samovar::excel
