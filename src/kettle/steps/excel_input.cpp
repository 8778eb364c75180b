#include <numeric>

#include "data/masks/field_masks.hpp"
#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "expr/lift.hpp"
#include "formats/delimited/heading.hpp"
#include "kettle/new_field.hpp"
#include "kettle/read_row.hpp"
#include "kettle/text_input/ignored_errors.hpp"
#include "operators/read_workbooks.hpp"
#include "operators/sequential.hpp"

namespace samovar::kettle {
namespace {

struct CellField : ReadField {
  bool repeats = false;
  static void describe(OptionSet<CellField>& set) {
    ReadField::describe(set);
    set.add("repeat", &CellField::repeats).doc("An empty cell has the value of the one above it.");
  }
};

struct Sheet {
  std::string name;
  int row = 0, column = 0;
  static void describe(OptionSet<Sheet>& set) {
    set.add("name", &Sheet::name).doc("Name of the sheet.");
    set.add("start_row", &Sheet::row).tag("startrow").doc("Its first row to read, with the header, from 0.");
    set.add("start_column", &Sheet::column).tag("startcol").doc("Column of the first field, from 0.");
  }
};

enum class Library { Jxl, Other };

struct Options : IgnoredErrors {
  FileList list;
  AcceptedNames accepted;
  std::vector<Sheet> sheets;
  std::vector<CellField> fields;
  bool header = false, stops_at_empty = false, is_strict = false, adds_result = true;
  std::optional<std::string> skips_empty;
  int64_t limit = 0;
  Library library = Library::Jxl;
  std::string encoding, file_name, sheet_name, sheet_row_number, row_number;
  FileFieldNames file_fields;

  static void describe(OptionSet<Options>& set) {
    set.add("files", &Options::list).tag("file").doc("Workbooks to read.");
    set.add("accepted", &Options::accepted).tag(".").doc("File names from an earlier step.");
    set.add("spreadsheet_type", &Options::library,
            {{"JXL", Library::Jxl}, {"POI", Library::Other}, {"SAX_POI", Library::Other}, {"ODS", Library::Other}})
        .lenient()
        .doc("The content of a file tells its format. JXL rounds the times of .xls files to seconds.");
    set.add("sheets", &Options::sheets).tag("sheets/sheet").doc("Sheets to read, in this order. Without a name, all.");
    set.add("fields", &Options::fields).tag("fields/field").doc("One for each column, in order.");
    set.add("header", &Options::header).doc("The first row holds titles.");
    set.add("no_empty_rows", &Options::skips_empty)
        .tag("noempty")
        .doc("Y leaves out empty rows. Unset also stops there.");
    set.add("stop_on_empty", &Options::stops_at_empty).tag("stoponempty").doc("An empty row ends a sheet.");
    set.add("limit", &Options::limit).doc("Most rows to read from all the files. 0 reads all.");
    set.add("encoding", &Options::encoding).doc("Encoding of a workbook of Excel 95 that names no other.");
    set.add("add_to_result_filenames", &Options::adds_result).doc("Adds each file to the result files.");
    set.add("strict_types", &Options::is_strict).doc("A cell of another type is an error, except in a String field.");
    IgnoredErrors::describe_common(set);
    set.add("file_field", &Options::file_name).tag("filefield").doc("New field for the file's path.");
    set.add("sheet_field", &Options::sheet_name).tag("sheetfield").doc("New field for the sheet's name.");
    set.add("sheet_row_number_field", &Options::sheet_row_number)
        .tag("sheetrownumfield")
        .doc("New field for the row's number in its sheet.");
    set.add("row_number_field", &Options::row_number).tag("rownumfield").doc("New field for its number among all.");
    set.add("file_fields", &Options::file_fields).tag(".").doc("More fields about the file.");
  }
};

// Decides which sheets and rows of a workbook are read.
struct Windows {
  std::vector<SheetWindow> operator()(const OpenedWorkbook& book) const {
    const std::vector<std::string>& all = book.sheet_names();
    std::vector<SheetWindow> windows;
    if (sheets.empty() || (sheets.size() == 1 && sheets[0].name.empty())) {
      for (size_t i = 0; i < all.size(); ++i) windows.push_back(window(book, i, sheets.empty() ? Sheet() : sheets[0]));
      return windows;
    }
    for (const Sheet& sheet : sheets) {
      const auto found =
          std::ranges::find_if(all, [&](const auto& name) { return equals_ignoring_case(name, sheet.name); });
      if (found != all.end()) {
        windows.push_back(window(book, found - all.begin(), sheet));
      } else {
        log.write(LogLevel::Minimal, step,
                  fmt::format("\"{}\" has no sheet {}. It has: {}", book.path(), shown(sheet.name), join(all, ", ")));
      }
    }
    return windows;
  }

  SheetWindow window(const OpenedWorkbook& book, size_t index, const Sheet& sheet) const {
    SheetWindow window{
        .sheet = index, .first_row = std::max(sheet.row, 0), .columns = std::vector<uint32_t>(names.size())};
    std::iota(window.columns.begin(), window.columns.end(), std::max(sheet.column, 0));
    if (!has_header) return window;
    const auto [row, column] = find_header(book, window);
    window.first_row += row + 1;
    for (uint32_t& own : window.columns) own += column;
    return window;
  }

  // How many fields have their name as the title, if the first is at `start`.
  size_t named(const std::vector<std::string>& titles, size_t start) const {
    size_t count = 0;
    for (size_t i = 0; i < names.size() && start + i < titles.size(); ++i)
      count += !names[i].empty() && titles[start + i] == names[i] ? 1 : 0;
    return count;
  }

  // From where it is declared. It is elsewhere only if that row has gaps, and other cells have the fields' names.
  excel::Position find_header(const OpenedWorkbook& book, const SheetWindow& window) const {
    constexpr uint32_t sample_size = 30;
    const std::string place = fmt::format("\"{}\", sheet {}", book.path(), shown(book.sheet_names()[window.sheet]));
    std::vector<std::vector<std::string>> rows = book.peek(window.sheet, window.first_row, sample_size);
    for (uint32_t row = 0; row < sample_size; ++row) {
      std::vector<std::string>& titles = rows[row];
      titles.erase(titles.begin(), titles.begin() + std::min<size_t>(window.columns[0], titles.size()));
      titles.resize(names.size() + sample_size);
      const bool is_full = std::ranges::count(std::span(titles).first(names.size()), "") == 0;
      for (std::string& title : titles) title = delimited::essence(title);
      const auto occurs = [&](const std::string& name) {
        return !name.empty() && std::ranges::count(titles, name) > 0;
      };
      const size_t present = std::ranges::count_if(names, occurs);
      if (row == 0 && !titles[0].empty() && present > named(titles, 0) && 2 * present > names.size()) {
        log.write(LogLevel::Minimal, step,
                  "The titles of " + place + " are in other columns than the fields, which go by position");
      }
      if (row == 0 && is_full) break;
      // Only empty columns are passed over.
      const auto gap = static_cast<uint32_t>(std::ranges::find_if_not(titles, &std::string::empty) - titles.begin());
      for (const uint32_t column : {0U, gap}) {
        if (2 * named(titles, column) <= names.size()) continue;
        if (row + column > 0) {
          const excel::Position cell{static_cast<uint32_t>(window.first_row) + row, window.columns[0] + column};
          log.write(LogLevel::Basic, step, fmt::format("The header of {} starts at {}", place, excel::cell_name(cell)));
        }
        return {row, column};
      }
    }
    return {};
  }

  std::vector<Sheet> sheets;
  bool has_header;
  Log& log;
  std::string step;
  std::vector<std::string> names;  // The essence of each field's.
};

// Java's masks skip a group symbol anywhere, and so would read a typed "12,5" as 125.
Expr without_stray_groups(const Expr& text, const Format& format, const ValueSettings& settings) {
  const NumberMask mask = number_reading_mask(format, settings);
  const char group = mask.read_number("1,5") == 15 ? ',' : mask.read_number("1.5") == 15 ? '.' : '\0';
  const auto check = [group](const Text& value) {
    const std::string_view whole = value.view();
    const size_t last = whole.rfind(group);
    if (last != std::string_view::npos &&
        std::min(whole.find_first_not_of("0123456789", last + 1), whole.size()) - last < 4) {
      throw invalid("{} seems to have \"{}\" as its decimal symbol. Set the field's decimal and group symbols",
                    shown(whole), group);
    }
    return value;
  };
  return lift("check_groups", Purity::Partial, check, text);
}

Expr value_of(const CellField& declared, const WorkbookInput::Cells& cells, bool is_strict,
              const ValueSettings& settings) {
  const Type type = declared.field().type;
  const Format format{
      .mask = declared.mask, .decimal = declared.decimal, .group = declared.group, .currency = declared.currency};
  const auto refused = [type](const Expr& cell, std::string message) {
    return choose(fn::is_null(cell), null_of(type), fn::failure(type, std::move(message)));
  };
  const auto converted = [&](const Expr& cell, bool fits_strictly) {
    if (is_strict && !fits_strictly && type != Type::String) {
      return refused(cell, fmt::format("the cell holds a {}, and strict types allow no {} from that",
                                       type_name(cell->type), type_name(type)));
    }
    try {
      const bool is_typed_number = cell->type == Type::String && is_numeric(type);
      return convert(is_typed_number ? without_stray_groups(cell, format, settings) : cell, type, format, settings);
    } catch (const Error& error) {
      return refused(cell, error.message);  // One mask serves every kind of cell, and need suit only those that occur.
    }
  };
  const bool reads_digits = is_temporal(type) && is_mask_of_digits(declared.mask) && !is_strict;
  const Expr number = reads_digits ? convert(cells.number, Type::String, {.mask = "#"}, settings) : cells.number;
  const Expr value =
      any_of({converted(trim(cells.text, declared.trim), type == Type::Decimal || type >= Type::Timestamp),
              converted(number, is_numeric(type)), converted(cells.date, type == Type::Date),
              converted(cells.boolean, type == Type::Boolean)});
  return declared.repeats && type == Type::String ? fn::null_if(fn::is_null(value, settings.empty_is_null), value)
                                                  : value;
}

void bind(const Options& options, StepContext& step) {
  if (options.fields.empty()) throw invalid("it needs a field").at({.option = "fields"});
  IgnoredErrors errors = options;
  errors.first_line = 1;
  const bool drops_rows = errors.is_on && errors.skips_lines,
             is_strict = options.is_strict && (drops_rows || !errors.is_on);
  WorkbookInput input{.skips_empty_rows = is_yes(options.skips_empty.value_or("Y")),
                      .stops_at_empty_row = options.stops_at_empty || !options.skips_empty,
                      .has_jexcel_times = options.library == Library::Jxl,
                      .charset = options.encoding.empty() ? "windows-1252" : options.encoding};
  Windows windows{options.sheets, options.header, step.run().log, step.name()};
  for (const CellField& field : options.fields) {
    input.fields.push_back(
        {.name = field.name, .holds_days = is_temporal(field.type) && !is_strict && !is_mask_of_digits(field.mask)});
    windows.names.push_back(delimited::essence(field.name));
  }
  input.windows = std::move(windows);

  FileRows rows{.files = options.accepted.is_on ? accepted_files(step, options.accepted)
                                                : listed_files(step, options.list, list_rules(step, errors)),
                .columns = input.columns(),
                .most_rows = limit_or_all(drops_rows ? 0 : options.limit)};
  if (options.adds_result) rows.files.on_read = step.result_file_adder();
  ReadRow row(step, std::move(rows));
  std::vector<ColumnIndex> repeated;
  for (const CellField& declared : options.fields) {
    Field field = declared.field();
    field.format.trim = Trim::None;
    if (declared.repeats) repeated.push_back(row.size());
    row.add(std::move(field), value_of(declared, input.cells(row.size()), is_strict, step.settings()));
  }
  if (errors.is_on) row.add({file_field(step, "file with errors", FileProperty::Path)});
  if (!options.file_name.empty()) row.add({file_field(step, options.file_name, FileProperty::Path, 250)});
  if (!options.sheet_name.empty()) row.add({options.sheet_name, Type::String, {.length = 250}}, input.sheet_name());
  if (!options.sheet_row_number.empty())
    row.add(count_field(options.sheet_row_number, step.settings()), input.row_number());
  const ColumnIndex number = row.size();
  if (!options.row_number.empty()) row.add_row_number(options.row_number, false);
  row.add(file_fields(step, options.file_fields));

  Stream output = row.finish(read_workbooks(step, std::move(input))).rows;
  if (errors.is_on) output = with_errors_ignored(step, errors, output, options.fields.size());
  if (drops_rows && !options.row_number.empty()) output = renumbered(step, output, number - 1);
  if (drops_rows && options.limit > 0) output = slice_rows(step, output, 0, options.limit);
  step.emit(fill_down(step, output, repeated, true));
}

const Step registration = define_step("ExcelInput", bind).doc("Reads the sheets of .xls, .xlsx and .ods workbooks.");

}  // namespace
}  // namespace samovar::kettle
