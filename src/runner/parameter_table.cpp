#include "runner/parameter_table.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "formats/delimited/lines.hpp"
#include "formats/text_decoder.hpp"

namespace samovar {
namespace {

constexpr size_t largest_table = size_t{16} << 20, most_title_lines = 20;

using delimited::Line;
using delimited::lines_of;

bool is_blank(const std::string& cell) { return trimmed(cell).empty(); }

// The declared spelling of a heading, if there is one.
const std::string* declared_as(std::string_view heading, const std::vector<std::string>& declared) {
  auto found = std::ranges::find(declared, trimmed(heading));
  if (found == declared.end()) {
    found =
        std::ranges::find_if(declared, [&](const auto& name) { return equals_ignoring_case(name, trimmed(heading)); });
  }
  return found == declared.end() ? nullptr : &*found;
}

struct Layout {
  std::string separator = ",";
  size_t header = 0;
};

Layout layout_of(std::string_view text, const std::vector<std::string>& declared) {
  Layout best;
  std::pair<ptrdiff_t, size_t> best_score;
  for (const std::string_view separator : delimited::usual_separators) {
    const std::vector<Line> lines = lines_of(text, separator, most_title_lines);
    // A title, or Excel's `sep=;`, has one cell where the header has several.
    const auto first_wide = std::ranges::find_if(lines, [](const Line& line) { return line.filled_cells() > 1; });
    for (auto line = lines.begin(); line != lines.end(); ++line) {
      const auto known =
          std::ranges::count_if(line->cells, [&](const auto& cell) { return declared_as(cell, declared); });
      const auto is_as_wide = [&](const Line& other) { return other.cells.size() == line->cells.size(); };
      const bool is_likely = line == first_wide && line + 1 != lines.end() && is_as_wide(*(line + 1));
      const std::pair score(known, is_likely || (known > 0 && line == first_wide) ? line->cells.size() : 0);
      if (score <= best_score) continue;
      best_score = score;
      best = {std::string(separator), static_cast<size_t>(line - lines.begin())};
    }
  }
  return best;
}

std::vector<std::string> names_of(const Line& header, const std::vector<std::string>& declared) {
  std::vector<std::string> names;
  for (const std::string& cell : header.cells) {
    const std::string* known = declared_as(cell, declared);
    const std::string name = known != nullptr ? *known : std::string(trimmed(cell));
    if (!name.empty() && std::ranges::count(names, name) > 0) throw invalid("two columns are called {}", shown(name));
    names.push_back(name);
  }
  return names;
}

// Values may be passwords, so no message shows one.
NamedValues row_of(const Line& line, const std::vector<std::string>& names) {
  NamedValues values;
  for (size_t i = 0; i < std::max(names.size(), line.cells.size()); ++i) {
    const bool is_named = i < names.size() && !names[i].empty();
    if (is_named && i >= line.cells.size()) throw invalid("the row has no cell for {}", shown(names[i]));
    if (is_named) {
      values.emplace_back(names[i], line.cells[i]);
    } else if (i < line.cells.size() && !is_blank(line.cells[i])) {
      throw invalid("cell {} has a value, but the header has no name for it", i + 1);
    }
  }
  return values;
}

}  // namespace

std::vector<NamedValues> read_parameter_table(const std::string& path, const std::vector<std::string>& declared,
                                              const Resources& resources) {
  const RunContext context(resources);
  const std::string bytes = read_whole(*context.files.open(context.files.resolve(path)), path, largest_table);
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw invalid("it is a workbook; save it as CSV").at({.document = path});
  }
  const std::string text = decode_text(bytes, path, resources.values.charset) + '\n';
  const Layout layout = layout_of(text, declared);
  // A stray blank after a code would match nothing.
  const std::vector<Line> lines = lines_of(text, layout.separator, SIZE_MAX, true);
  std::vector<std::string> names;
  std::vector<NamedValues> rows;
  for (size_t i = layout.header; i < lines.size(); ++i) {
    at_place({.document = path, .line = lines[i].number}, [&] {
      if (!lines[i].fault.empty()) throw invalid("{}", lines[i].fault);
      if (i == layout.header) names = names_of(lines[i], declared);
      if (i > layout.header) rows.push_back(row_of(lines[i], names));
    });
  }
  if (rows.empty())
    throw invalid("it needs a header of parameter names, and a row for each run").at({.document = path});
  return rows;
}

}  // namespace samovar
