#pragma once

#include <deque>
#include <functional>

#include "formats/delimited/record_reader.hpp"

namespace samovar::delimited {

// For reports and other files in which not every line after the header is a row.
struct LineRules {
  enum class Verdict { Keep, Drop, EndFile };

  size_t preamble = 0;                                   // Lines before the header, empty ones too.
  std::function<Verdict(std::string_view line)> filter;  // The rules below see only the lines that it keeps.
  size_t footer = 0;                                     // Of the file, or of each page.
  size_t wraps = 0;                                      // How many more lines continue each row.
  size_t page_rows = 0;                                  // If set, the header comes again after each page's footer.

  bool keeps_every_line() const { return !filter && footer + wraps + page_rows == 0; }
};

// Applies the rules to what follows a file's header, a line at a time unless there are none.
class LineSelection {
 public:
  LineSelection(RecordReader& reader, const LineRules& rules, size_t header_lines);

  // As RecordReader::next.
  std::optional<Chunk> next(size_t most_records, size_t most_bytes);

 private:
  std::optional<Chunk> next_kept();
  std::optional<Chunk> next_before_footer();

  RecordReader& reader_;
  const LineRules& rules_;
  std::shared_ptr<const Reading> reading_;
  size_t header_lines_, rows_on_page_ = 0;
  std::deque<Chunk> held_;
  bool has_ended_ = false;
};

}  // namespace samovar::delimited
