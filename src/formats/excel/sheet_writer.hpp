#pragma once

#include "formats/excel/workbook_editor.hpp"

namespace samovar::excel {

struct CellStyle {
  std::string like;  // A cell whose style is the start: "B3" or "Sheet!B3".
  std::string format;
  std::optional<Look> look;
};

// Where and how a table is put into a workbook.
struct SheetLayout {
  struct Column {
    std::string title;
    CellStyle title_style, style;
  };
  enum class Start {
    AtCell,
    AfterRows,     // On a sheet that was there: below its last row.
    AfterColumns,  // Below the last cell of the columns that are written.
  };

  std::string name = "Sheet1";
  bool replaces_sheet = false;
  // The sheet that a new one is a copy of. "" is the first, if there is one.
  std::optional<std::string> template_sheet;
  bool hides_template = false, activates = false;
  std::optional<std::string> password;

  Position cell;
  Start start = Start::AtCell;
  int offset = 0, empty_rows = 0;  // Before the first row, on a sheet that was there.
  bool pushes_down = false;        // Instead of overwriting.
  bool keeps_styles = false;       // Of cells that were there.
  bool fits_widths = false;

  std::vector<Column> columns;
  std::string header_properties;  // See OldRow.
};

// Throws for a name that Excel refuses.
void check_sheet_name(std::string_view name);

// Writes a table among the cells that a sheet has.
class SheetWriter {
 public:
  // `is_template` says that the editor's workbook is a model, and not an earlier output.
  SheetWriter(WorkbookEditor& editor, const SheetLayout& layout, bool is_template);

  bool is_new_sheet() const { return is_new_sheet_; }
  void write_titles();
  // One cell for each column. Their columns and styles are set here.
  void write_row(std::span<Cell> cells);
  void finish();

 private:
  uint32_t style_for(const CellStyle& style, uint32_t base);
  void write(std::span<Cell> cells, bool is_title);
  void fit(Cell& cell, size_t index, bool is_title);
  void copy_old_rows(uint32_t end, uint32_t shift);
  uint32_t checked(uint64_t row) const;

  WorkbookEditor& editor_;
  const SheetLayout& layout_;
  bool is_new_sheet_ = true;
  OldRows old_;
  uint32_t first_row_ = 0, next_row_ = 0, gap_ = 0;
  std::map<std::string, uint32_t> named_styles_;
  std::vector<std::optional<uint32_t>> styles_;  // Of each column, from its first row on.
  std::vector<size_t> widths_;
  std::vector<Cell> merged_;
};

}  // namespace samovar::excel
