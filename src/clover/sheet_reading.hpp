#pragma once

#include "clover/reading.hpp"
#include "operators/read_workbooks.hpp"

// What Clover's readers of workbooks have in common.
namespace samovar::clover {

struct SheetReaderOptions : ReaderOptions {
  int64_t skipped_in_sheet = -1, most_in_sheet = -1;

  template <class Derived>
  static void describe(OptionSet<Derived>& set) {
    ReaderOptions::describe(set);
    set.add("skipSheetRows", &SheetReaderOptions::skipped_in_sheet).doc("Rows to skip in each sheet.");
    set.add("numSheetRecords", &SheetReaderOptions::most_in_sheet).doc("Most records to take from each sheet.");
  }
};

// Where a field's column is: given, or the one with a title, or the next of those that are left.
struct ColumnSource {
  std::optional<uint32_t> column;
  std::vector<std::string> titles;  // Any of these.
  bool goes_by_order = false;
};

struct SheetTable {
  // Each is a name with * and ?, or if `may_be_numbers` a number from 0 or a range such as 2-4 or 2-*.
  std::vector<std::string> sheets;
  bool may_be_numbers = true;
  int64_t title_row = -1, first_row = 0, end_row = INT64_MAX;  // From 0.
  std::vector<ColumnSource> fields;                            // One for each of fields_in_file.
  // The columns that may be found by title, and by order. Unset is all.
  std::optional<std::vector<uint32_t>> titled_columns, ordered_columns;
  bool skips_empty_rows = false;
  // As in SheetMapping.
  std::optional<excel::Strides> strides;
  std::vector<excel::Position> titles;
  // For an error port. BadRecord::original is the sheet's name.
  std::function<ErrorFields(const BadRecord&)> error_fields;
};

// The records of output port 0. A field without a column is null.
Stream read_sheets(NodeContext& node, const SheetReaderOptions& options, SheetTable table);

}  // namespace samovar::clover
