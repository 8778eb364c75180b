#pragma once

#include "formats/excel/strided_records.hpp"
#include "operators/read_files.hpp"

namespace samovar {

// The cells of one sheet that become rows.
struct SheetWindow {
  static constexpr uint32_t no_column = UINT32_MAX;

  size_t sheet = 0;
  int64_t first_row = 0, end_row = INT64_MAX;  // From 0.
  std::vector<uint32_t> columns;               // One for each field.
  // If set, the rows above count these records, and the columns their cells.
  std::optional<excel::Strides> strides;
};

// A workbook while it is decided what to read of it.
class OpenedWorkbook {
 public:
  OpenedWorkbook(excel::WorkbookReader& reader, const InputFile& file) : reader_(reader), file_(file) {}

  const std::string& path() const { return file_.path; }
  const std::vector<std::string>& sheet_names() const { return reader_.sheet_names; }
  // Some rows as text, without the empty cells at their ends.
  std::vector<std::vector<std::string>> peek(size_t sheet, int64_t first_row, size_t count) const;

 private:
  excel::WorkbookReader& reader_;
  const InputFile& file_;
};

struct WorkbookInput {
  // A cell is in one of these, and the others are null.
  struct Cells {
    Expr text, number, date, boolean;
  };
  struct Column {
    std::string name;
    bool is_shown = false;  // Every cell is text, spelled by its number format unless the next is set.
    bool is_unformatted = false;
    bool holds_days = false;  // A number that can be a day is a date, whatever its format.
  };

  std::vector<Column> fields;
  std::function<std::vector<SheetWindow>(const OpenedWorkbook&)> windows;
  bool skips_empty_rows = false, stops_at_empty_row = false;
  // As the library JExcel reads .xls: times have whole seconds, and one without a day is on 30 December 1899.
  bool has_jexcel_times = false;
  std::string charset;  // See open_workbook.

  // For FileRows::columns, and the ways to them.
  std::vector<Field> columns() const;
  Cells cells(size_t field) const;
  Expr sheet_name() const;
  Expr row_number() const;  // In the sheet, from 1.
};

// A formula without a stored result fails its row.
ReadFile read_workbooks(const Builder& builder, WorkbookInput input);

// Whether a date mask is like yyyyMMdd, so that a number's digits can fit it.
constexpr bool is_mask_of_digits(std::string_view mask) {
  return !mask.empty() && mask.find_first_not_of("yMdDHhms") == std::string_view::npos;
}

// The one of these values that is not null. They have one type.
Expr any_of(WorkbookInput::Cells values);

}  // namespace samovar
