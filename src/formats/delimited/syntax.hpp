#pragma once

#include <string>
#include <vector>

namespace samovar::delimited {

// How records and their fields are spelled, in UTF-8. LF, CRLF and CR all end a line.
//
// A quote counts only at the start of a field. Up to its partner, separators and line ends are text, and two quotes
// stand for one. Blanks after the partner are dropped; other text there is a fault.
struct Syntax {
  std::string separator;  // Without one, a line is one field.
  std::string quote;
  std::string escape;  // Makes text of a separator outside quotes, of a quote inside them, and of itself.
  bool keeps_empty_lines = false;
  bool keeps_doubled_quotes = false;
  bool needs_last_end = false;  // Otherwise the end of the file ends a record too.
  // In place of `separator`: for each field, the texts that end it, and nothing else does. So every record has all
  // its fields. "\n" stands for any line end.
  std::vector<std::vector<std::string>> field_ends;
};

// Some whole records at the start of a text.
struct Extent {
  size_t bytes = 0, records = 0, lines = 0;
  size_t separators = 0;    // Outside quotes. Only a Scanner counts them.
  bool is_scanned = false;  // A Scanner found them, and so can split them.
};

constexpr bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

// Of the line end that `text` starts with, or 0.
constexpr size_t line_end_size(std::string_view text) {
  if (text.empty() || !is_line_end(text.front())) return 0;
  return text.starts_with("\r\n") ? 2 : 1;
}

}  // namespace samovar::delimited
