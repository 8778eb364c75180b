#include "formats/delimited/lines.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "formats/delimited/tokenizer.hpp"
#include "formats/text_decoder.hpp"

namespace samovar::delimited {

size_t Line::filled_cells() const {
  return std::ranges::count_if(cells, [](const std::string& cell) { return !trimmed(cell).empty(); });
}

std::vector<Line> lines_of(std::string_view text, std::string_view separator, size_t most, bool trims_unquoted) {
  const Syntax syntax{.separator = std::string(separator), .quote = "\"", .keeps_empty_lines = true};
  Tokenizer tokenizer(syntax);
  std::vector<Line> lines;
  for (size_t number = 1; !text.empty() && lines.size() < most;) {
    const size_t size = tokenizer.read(text);
    Line line{number};
    for (size_t i = 0; size > 0 && i < tokenizer.size(); ++i) {
      const std::string_view cell = tokenizer[i];
      const bool is_quoted = !tokenizer.is_verbatim(i) || (cell.data() > text.data() && *(cell.data() - 1) == '"');
      line.cells.emplace_back(is_quoted || !trims_unquoted ? cell : trimmed(cell));
    }
    if (!tokenizer.faults().empty()) line.fault = tokenizer.faults().front().message;
    if (size == 0) line.fault = "a quote is not closed";
    if (!line.fault.empty() || line.filled_cells() > 0) lines.push_back(std::move(line));
    if (size == 0) break;
    number += count_line_ends(text.substr(0, size));
    text.remove_prefix(size);
  }
  return lines;
}

}  // namespace samovar::delimited
