#include "clover/sheet_reading.hpp"

#include <fnmatch.h>

#include <cmath>
#include <numeric>

#include "clover/values.hpp"
#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "expr/lift.hpp"
#include "formats/delimited/heading.hpp"

namespace samovar::clover {
namespace {

bool is_chosen(const std::string& choice, bool may_be_number, int64_t number, const std::string& name) {
  const std::vector<std::string> ends = split(choice, "-");
  const auto bound = [](const std::string& text, int64_t open) {
    return trimmed(text) == "*" ? open : parse_integer(trimmed(text));
  };
  if (may_be_number && !ends.empty() && ends.size() <= 2) {
    const auto first = bound(ends.front(), 0), last = bound(ends.back(), INT64_MAX);
    if (first && last) return number >= *first && number <= *last;
  }
  return choice == name || fnmatch(choice.c_str(), name.c_str(), FNM_NOESCAPE) == 0;
}

std::vector<uint32_t> first_columns(size_t count) {
  std::vector<uint32_t> columns(count);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

std::vector<uint32_t> columns_of(const SheetTable& table, const std::vector<std::string>& titles) {
  std::vector<uint32_t> columns;
  columns.reserve(table.fields.size());
  for (const ColumnSource& field : table.fields) columns.push_back(field.column.value_or(SheetWindow::no_column));
  const auto assign = [&](const std::vector<uint32_t>& candidates, const auto& fits) {
    for (size_t i = 0; i < columns.size(); ++i) {
      for (auto column = candidates.begin(); columns[i] == SheetWindow::no_column && column != candidates.end();
           ++column) {
        if (fits(table.fields[i], *column) && std::ranges::count(columns, *column) == 0) columns[i] = *column;
      }
    }
  };
  for (const bool is_exact : {true, false}) {
    assign(table.titled_columns.value_or(first_columns(titles.size())),
           [&](const ColumnSource& field, uint32_t column) {
             return column < titles.size() && !titles[column].empty() &&
                    std::ranges::any_of(
                        field.titles,
                        [&](const std::string& title) {
                          return is_exact ? title == titles[column]
                                          : delimited::essence(title) == delimited::essence(titles[column]);
                        });
           });
  }
  assign(table.ordered_columns.value_or(first_columns(titles.size())),
         [](const ColumnSource& field, uint32_t /*column*/) { return field.goes_by_order; });
  return columns;
}

std::vector<std::string> titles_of(const SheetTable& table, const OpenedWorkbook& book, size_t sheet) {
  if (!table.strides)
    return table.title_row < 0 ? std::vector<std::string>() : book.peek(sheet, table.title_row, 1).front();
  const auto rows = book.peek(sheet, 0, std::ranges::max(table.titles, {}, &excel::Position::row).row + 1);
  std::vector<std::string> titles;
  for (const auto& [row, column] : table.titles) titles.push_back(column < rows[row].size() ? rows[row][column] : "");
  return titles;
}

// How many fields these titles name.
size_t count_titled(SheetTable table, const std::vector<std::string>& titles) {
  for (ColumnSource& field : table.fields) field = {.titles = std::move(field.titles)};
  return table.fields.size() - std::ranges::count(columns_of(table, titles), SheetWindow::no_column);
}

// Moves the table down to a row with all its titles, if its own has none. Returns whether the sheet is blank there.
bool find_titles(SheetTable& table, const OpenedWorkbook& book, size_t sheet) {
  constexpr size_t most_rows_above = 30;
  const auto rows = book.peek(sheet, table.title_row, most_rows_above + 1);
  const auto found =
      std::ranges::find_if(rows, [&](const auto& row) { return count_titled(table, row) == table.fields.size(); });
  const int64_t shift = found == rows.end() ? 0 : found - rows.begin();
  table.title_row += shift;
  table.first_row += shift;
  if (table.end_row < INT64_MAX) table.end_row += shift;
  return std::ranges::all_of(rows, &std::vector<std::string>::empty);
}

SheetWindow window_of(SheetTable table, const OpenedWorkbook& book, size_t sheet,
                      const std::function<void(const std::string&)>& warn) {
  const std::string place = fmt::format("\"{}\", sheet {}", book.path(), shown(book.sheet_names()[sheet]));
  const auto is_titled = [](const ColumnSource& field) { return !field.titles.empty(); };
  const int64_t declared = table.title_row;
  std::vector<std::string> titles = titles_of(table, book, sheet);
  bool is_blank = true;
  if (!table.strides && declared >= 0 && std::ranges::any_of(table.fields, is_titled) &&
      count_titled(table, titles) == 0)
    is_blank = find_titles(table, book, sheet);
  if (table.title_row > declared) {
    warn(fmt::format("{} has its titles in row {}, so it is read from there", place, table.title_row + 1));
    titles = titles_of(table, book, sheet);
  }
  const std::vector<uint32_t> columns = columns_of(table, titles);
  const bool has_none = std::ranges::count(columns, SheetWindow::no_column) == std::ssize(columns);
  for (size_t field = 0; field < columns.size(); ++field) {
    if (columns[field] != SheetWindow::no_column || !is_titled(table.fields[field])) continue;
    const std::string problem =
        fmt::format("{} has no title {} in {}", place, shown(table.fields[field].titles[0]),
                    table.strides ? "its mapping's cells" : fmt::format("row {}", table.title_row + 1));
    if (has_none && !is_blank) throw invalid("{}, nor that of any other field", problem);
    warn(problem);
  }
  return {sheet, table.first_row, table.end_row, columns, table.strides};
}

std::vector<SheetWindow> windows_of(const SheetTable& table, const OpenedWorkbook& book,
                                    const std::function<void(const std::string&)>& warn) {
  const std::vector<std::string>& names = book.sheet_names();
  std::vector<SheetWindow> windows;
  for (const std::string& choice : table.sheets) {
    for (int64_t i = 0; i < std::ssize(names); ++i) {
      if (is_chosen(choice, table.may_be_numbers, i, names[i])) windows.push_back(window_of(table, book, i, warn));
    }
  }
  if (windows.empty())
    throw invalid("no sheet fits {}. It has: {}", shown(join(table.sheets, ", ")), join(names, ", "));
  return windows;
}

WorkbookInput::Cells as_texts(const WorkbookInput::Cells& cells, const ValueSettings& settings) {
  return {cells.text, convert(cells.number, Type::String, {.mask = "0.###############"}, settings),
          convert(cells.date, Type::String, {.mask = "'the date 'yyyy-MM-dd HH:mm:ss"}, settings),
          convert(cells.boolean, Type::String, {.length = 5}, settings)};
}

// A cell of the field's own kind is its value. Any other is read as text.
Expr value_of(FieldMetadata field, const WorkbookInput::Cells& cells, const ValueSettings& settings) {
  if (field.format.starts_with("excel:")) field.format.clear();
  const Type type = field.field().type;
  if (field.container != Container::Single)
    throw unsupported("the list or map {} cannot be read from a cell", shown(field.name));
  if (type == Type::String || type == Type::Binary) {
    return parse_value(fn::null_if(fn::is_null(cells.text, true), cells.text), field, settings);
  }
  WorkbookInput::Cells texts = as_texts(cells, settings);
  Expr own = type == Type::Date ? cells.date : type == Type::Boolean ? cells.boolean : cells.number;
  (type == Type::Date ? texts.date : type == Type::Boolean ? texts.boolean : texts.number) = null_of(Type::String);
  if (type == Type::Integer)
    own = lift("truncate", Purity::Total, [](double number) { return std::trunc(number); }, own);
  return choose(fn::is_null(own), parse_value(any_of(texts), field, settings, Trim::Both),
                fit_value(convert(own, type, {}, settings), field, settings));
}

}  // namespace

Stream read_sheets(NodeContext& node, const SheetReaderOptions& options, SheetTable table) {
  if (options.most_in_sheet >= 0)
    table.end_row = std::min(table.end_row, table.first_row + std::min<int64_t>(options.most_in_sheet, INT32_MAX));
  WorkbookInput input{.skips_empty_rows = table.skips_empty_rows, .charset = options.charset_or_default()};
  const auto warn = [&log = node.run().log, id = node.id()](const std::string& text) {
    log.write(LogLevel::Minimal, id, text);
  };
  input.windows = [table, warn](const OpenedWorkbook& book) { return windows_of(table, book, warn); };
  const std::vector<const FieldMetadata*> fields = fields_in_file(node.output());
  for (const FieldMetadata* field : fields) {
    input.fields.push_back({field->name, field->type == FieldType::String || field->type == FieldType::Byte,
                            field->format == "excel:raw",
                            field->type == FieldType::Date && !is_mask_of_digits(field->format)});
  }
  RecordSource source{.columns = input.columns(), .sheet_name = input.sheet_name()};
  for (const FieldMetadata* field : fields)
    source.values.push_back(value_of(*field, input.cells(source.values.size()), node.settings()));
  if (table.error_fields) {
    source.error_fields = table.error_fields;
    source.originals = {input.sheet_name()};
    for (size_t i = 0; i < fields.size(); ++i)
      source.originals.push_back(any_of(as_texts(input.cells(i), node.settings())));
  }
  source.read = read_workbooks(node, std::move(input));
  return read_records(node, options, node.output(), std::move(source));
}

}  // namespace samovar::clover
