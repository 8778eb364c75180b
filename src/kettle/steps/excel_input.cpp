#include <numeric>

#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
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
    if (has_header) window.first_row += rows_above_header(book, window) + 1;
    return window;
  }

  // A title is skipped only where a later row has the fields' names, and the declared header cannot be one.
  int64_t rows_above_header(const OpenedWorkbook& book, const SheetWindow& window) const {
    constexpr size_t sample_rows = 30;
    int64_t above = 0;
    for (std::vector<std::string>& titles : book.peek(window.sheet, window.first_row, sample_rows)) {
      titles.erase(titles.begin(), titles.begin() + std::min<size_t>(window.columns[0], titles.size()));
      titles.resize(names.size());
      const bool is_full = std::ranges::count(titles, "") == 0;
      for (std::string& title : titles) title = delimited::essence(title);
      size_t named = 0;
      for (size_t i = 0; i < names.size(); ++i) named += !names[i].empty() && titles[i] == names[i] ? 1 : 0;
      const std::string place = fmt::format("\"{}\", sheet {}", book.path(), shown(book.sheet_names()[window.sheet]));
      if (above == 0 && titles != names && std::ranges::is_permutation(titles, names)) {
        log.write(LogLevel::Minimal, step,
                  "The titles of " + place + " are in another order than the fields, which go by position");
      }
      if (above == 0 && is_full) return 0;
      if (2 * named > names.size()) {
        if (above > 0)
          log.write(LogLevel::Basic, step, fmt::format("Skipping {} rows above the header of {}", above, place));
        return above;
      }
      ++above;
    }
    return 0;
  }

  std::vector<Sheet> sheets;
  bool has_header;
  Log& log;
  std::string step;
  std::vector<std::string> names;  // The essence of each field's.
};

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
      return convert(cell, type, format, settings);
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
