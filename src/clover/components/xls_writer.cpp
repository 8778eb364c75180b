#include "clover/sheet_writing.hpp"

namespace samovar::clover {
namespace {

struct Options : SheetWriterOptions {
  std::string sheet_name, first_column = "A";
  int sheet_number = -1, title_row = 0, first_row = 1;
  bool removes_sheets = false;
  static void describe(OptionSet<Options>& set) {
    SheetWriterOptions::describe(set);
    set.add("sheetName", &Options::sheet_name)
        .doc("Sheet to replace or add to, or fields such as `$year` whose values name it.");
    set.add("sheetNumber", &Options::sheet_number).doc("Sheet to write over, from 0. With neither, a new sheet.");
    set.add("removeSheets", &Options::removes_sheets).doc("Keeps no sheet of a file that exists.");
    set.add("namesRow", &Options::title_row).doc("Row for the titles, from 1. 0 writes none.");
    set.add("firstDataRow", &Options::first_row).doc("Row for the first record, from 1.");
    set.add("firstColumn", &Options::first_column).doc("Column for the first field.");
  }
};

void bind(const Options& options, NodeContext& node) {
  WorkbookOutput output = workbook_output(node, options, options.sheet_name);
  output.reuses_file = !options.removes_sheets;
  output.overflows = true;
  output.header_on_empty_sheet = options.title_row > 0;
  output.header_on_earlier_output = options.title_row > 0 && !options.appends;
  excel::SheetLayout& layout = output.layout;
  if (options.sheet_number >= 0) layout.number = options.sheet_number;
  layout.replaces_sheet = !options.appends && !options.sheet_name.empty();
  layout.first_data_row = std::max(options.first_row, 1) - 1;
  layout.cell = {options.title_row > 0 ? options.title_row - 1 : layout.first_data_row,
                 at_place({.option = "firstColumn"}, [&] { return excel::column_number(options.first_column); })};
  if (options.appends) layout.start = excel::SheetLayout::Start::AfterRows;
  if (options.appends && node.version() == Version::V23) layout.empty_rows = 1;
  for (const size_t field : written_fields(node.input().metadata, options.excluded_fields))
    add_column(node, field, output);
  write_workbooks(node, chosen_records(node, options), std::move(output));
}

const Component registration =
    define_component("XLS_WRITER", bind).ports(1, 0).doc("Writes to the sheets of an .xls or .xlsx workbook.");

}  // namespace
}  // namespace samovar::clover
