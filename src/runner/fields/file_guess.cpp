#include "runner/fields/file_guess.hpp"

#include <fcntl.h>

#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "formats/delimited/lines.hpp"
#include "formats/excel/shown_text.hpp"
#include "formats/excel/workbook_reader.hpp"
#include "formats/text_decoder.hpp"
#include "runner/fields/column_guess.hpp"

namespace samovar {
namespace {

using delimited::Line;

constexpr size_t sample_bytes = size_t{1} << 20, sample_rows = 5000;

struct Sample {
  std::vector<Line> lines;
  std::vector<std::vector<excel::CellKind>> kinds;  // Of a sheet's cells.
};

// The number of cells that most lines have, and how many have it.
std::pair<size_t, size_t> usual_width(const std::vector<Line>& lines) {
  std::map<size_t, size_t> counts;
  for (const Line& line : lines) counts[line.cells.size()] += line.fault.empty() ? 1 : 0;
  std::pair<size_t, size_t> usual;
  for (const auto& count : counts) usual = count.second >= usual.second ? std::pair<size_t, size_t>(count) : usual;
  return usual;
}

Sample sample_text(ByteSource& source, const std::string& name, FileGuess& guess) {
  TextDecoder decoder(source, name, guess.encoding);
  std::string text(sample_bytes, '\0');
  size_t size = 0;
  for (size_t more = 1; more > 0 && size < text.size(); size += more)
    more = decoder.read(text.data() + size, text.size() - size);
  text.resize(size < sample_bytes ? size : text.find_last_of("\r\n") + 1);
  text = decode_text(text, name, "UTF-8") + '\n';
  if (guess.separator.empty() && equals_ignoring_case(text.substr(0, 4), "sep=")) guess.separator = text.substr(4, 1);
  if (guess.separator.empty()) {
    size_t most_fitting = 0;
    guess.separator = ",";
    for (const std::string_view separator : delimited::usual_separators) {
      const std::vector<Line> lines = delimited::lines_of(text, separator, sample_rows);
      const auto [width, fitting] = usual_width(lines);
      if (width < 2 || fitting <= most_fitting) continue;
      most_fitting = fitting;
      guess.separator = separator;
    }
  }
  Sample sample{delimited::lines_of(text, guess.separator, sample_rows)};
  std::erase_if(sample.lines, [](const Line& line) {
    return !line.fault.empty() || (line.number == 1 && fold_case(line.cells[0]) == "sep=");
  });
  return sample;
}

Sample sample_sheet(const std::string& location, const std::string& name, FileGuess& guess) {
  LocalFile file(location, O_RDONLY, name);
  const auto book = excel::open_workbook(file, {}, guess.encoding);
  guess.sheets = book->sheet_names;
  const auto sheet = guess.sheet.empty() ? guess.sheets.begin() : std::ranges::find(guess.sheets, guess.sheet);
  if (sheet == guess.sheets.end())
    throw invalid("\"{}\" has no sheet {}.{}", name, shown(guess.sheet), suggestion(guess.sheet, guess.sheets));
  guess.sheet = *sheet;
  Sample sample;
  excel::ShownTexts shown_text(nullptr);
  size_t width = 0;
  book->read(sheet - guess.sheets.begin(), [&](const std::shared_ptr<const excel::SheetRows>& rows) {
    for (const excel::SheetRows::Row& row : rows->rows) {
      if (row.first_cell == row.end_cell) continue;
      Line& line = sample.lines.emplace_back(Line{row.number + 1});
      auto& kinds = sample.kinds.emplace_back();
      for (const excel::Cell& cell : rows->cells_of(row)) {
        width = std::max<size_t>(width, cell.column + 1);
        line.cells.resize(width);
        kinds.resize(width);
        line.cells[cell.column] = shown_text(cell);
        kinds[cell.column] = cell.kind;
      }
    }
    return sample.lines.size() < sample_rows;
  });
  for (Line& line : sample.lines) line.cells.resize(width);
  return sample;
}

// A sheet knows its types, so digits in a text cell stay text.
Field sheet_column(const Sample& sample, size_t first_row, size_t column) {
  std::set<excel::CellKind> kinds;
  bool is_whole = true;
  for (size_t row = first_row; row < sample.lines.size(); ++row) {
    const std::string& text = sample.lines[row].cells[column];
    if (!text.empty()) kinds.insert(sample.kinds[row][column]);
    is_whole = is_whole && (text.empty() || parse_integer(text));
  }
  const excel::CellKind kind = kinds.size() == 1 ? *kinds.begin() : excel::CellKind::Text;
  if (kind == excel::CellKind::Number)
    return {.type = is_whole ? Type::Integer : Type::Number, .format = {.mask = is_whole ? "0" : "0.###############"}};
  return {.type = kind == excel::CellKind::Date      ? Type::Date
                  : kind == excel::CellKind::Boolean ? Type::Boolean
                                                     : Type::String};
}

bool is_header(const Line& line, const ValueSettings& settings) {
  const auto is_word = [&](const std::string& cell) {
    const bool has_only_digits =
        !trimmed(cell).empty() && trimmed(cell).find_first_not_of("0123456789") == std::string::npos;
    return !has_only_digits && guess_column({cell}, settings).front().type == Type::String;
  };
  return std::ranges::all_of(line.cells, is_word);
}

}  // namespace

FileGuess guess_file(const std::string& path, const FileHints& hints, const Resources& resources) {
  const RunContext context(resources);
  const std::string resolved = context.files.resolve(path);
  FileGuess guess{.sheet = hints.sheet,
                  .encoding = hints.encoding.empty() ? resources.values.charset : hints.encoding,
                  .separator = hints.separator};
  std::string start(4, '\0');
  context.files.open(resolved)->read(start.data(), start.size());
  const bool is_workbook = start == "PK\3\4" || start == "\xD0\xCF\x11\xE0";
  const Sample sample = is_workbook ? sample_sheet(context.files.current_location(resolved), path, guess)
                                    : sample_text(*context.files.open(resolved), path, guess);
  if (sample.lines.empty()) throw invalid("\"{}\" has no rows", path);

  const std::vector<Line>& lines = sample.lines;
  const size_t width = usual_width(lines).first;
  const size_t fullest = std::ranges::max_element(lines, {}, &Line::filled_cells)->filled_cells();
  const auto first =
      std::ranges::find_if(lines, [&](const Line& line) { return 2 * line.filled_cells() > std::min(fullest, width); });
  guess.first_line = first->number - 1;
  guess.has_header = is_header(*first, resources.values);
  const size_t first_row = first - lines.begin() + (guess.has_header ? 1 : 0);
  for (size_t row = first_row; row < lines.size(); ++row)
    guess.rows.emplace_back(lines[row].cells).resize(std::max(width, first->cells.size()));

  std::set<std::string> names;
  for (size_t column = 0; column < std::max(width, first->cells.size()); ++column) {
    std::vector<std::string> values;
    for (const auto& row : guess.rows) values.push_back(row[column]);
    std::string name(guess.has_header && column < first->cells.size() ? trimmed(first->cells[column]) : "");
    if (name.empty()) name = fmt::format("field_{}", column + 1);
    while (!names.insert(fold_case(name)).second) name += fmt::format("_{}", column + 1);
    auto& readings = guess.columns.emplace_back(is_workbook ? std::vector{sheet_column(sample, first_row, column)}
                                                            : guess_column(values, resources.values));
    for (Field& reading : readings) reading.name = name;
  }
  return guess;
}

}  // namespace samovar
