#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/buffer.hpp"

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
  // In place of `separator`: for each field, the texts that end it. Every record must have all its fields. A last "\n"
  // in such a text stands for any line end. The members below apply only with these.
  std::vector<std::vector<std::string>> field_ends;
  // These end a record in any field, which is a fault before the last. Without them only its own end ends a field.
  std::vector<std::string> record_ends;
  // Empty, or one for each field. A field with a width has that many UTF-16 units and no ends of its own.
  std::vector<size_t> widths;
  bool has_loose_width = false;   // A record of one such field may be short, and records need no line end between them.
  bool has_literal_ends = false;  // "\n" is only LF.
  bool refuses_more_fields = false;
  bool merges_ends = false;  // Several in a row count as one.
  std::string other_quote;
  bool blanks_precede_quotes = false;
};

// As a field's end: only the end of the file. It is no character, so texts do not hold it.
constexpr std::string_view file_end = "\uFFFF";

// Some whole records at the start of a text.
struct Extent {
  size_t bytes = 0, records = 0, lines = 0;
  // Only from a Scanner: how many separators are outside quotes, and what it saw, by which it splits the records.
  size_t separators = 0, blocks = 0;
  std::shared_ptr<const Buffer> marks;
};

constexpr bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

// Of the line end that `text` starts with, or 0.
constexpr size_t line_end_size(std::string_view text) {
  if (text.empty() || !is_line_end(text.front())) return 0;
  return text.starts_with("\r\n") ? 2 : 1;
}

}  // namespace samovar::delimited
