#pragma once

#include "formats/excel/workbook_editor.hpp"

namespace samovar::excel {

struct CellStyle : StyleChange {
  std::string like;  // A cell whose style is the start: "B3" or "Sheet!B3".
};

// Where and how a table is put into a workbook.
struct SheetLayout {
  struct Column {
    std::string title;
    CellStyle title_style, style;
    uint32_t gap = 0;  // Columns before it that are left alone.
  };
  enum class Start {
    AtCell,
    AfterRows,     // On a sheet that was there: below its last row.
    AfterColumns,  // Below the last cell of the columns that are written.
  };

  // Without a name: the sheet of that number from 0, or else a new one. New ones are called Sheet0, Sheet1 and so on.
  std::string name = "Sheet1";
  std::optional<size_t> number;
  bool replaces_sheet = false;
  // The sheet that a new one is a copy of. "" is the first, if there is one.
  std::optional<std::string> template_sheet;
  bool hides_template = false, activates = false;
  std::optional<std::string> password;

  Position cell;
  Start start = Start::AtCell;
  uint32_t first_data_row = 0;     // Rows start no higher, and push down nothing above it.
  int offset = 0, empty_rows = 0;  // Before the first row, on a sheet that was there.
  bool pushes_down = false;        // Instead of overwriting.
  bool keeps_styles = false;       // Of cells that were there.
  bool fits_widths = false, recalculates = false;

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
  bool is_empty_sheet() const { return is_empty_sheet_; }
  // How many more rows it takes.
  size_t room() const { return editor_.size_limit().row - std::max(next_row_, layout_.first_data_row); }
  void write_titles();
  // One cell for each column. Their columns and styles are set here.
  void write_row(std::span<Cell> cells);
  // For the next row.
  void add_link(size_t column, std::string_view address);
  void add_comment(size_t column, std::string_view text, std::string_view author);
  void finish();

 private:
  void start_sheet();
  void find_styles(const std::vector<std::string>& sheets, const std::string& own_name);
  void find_start(bool is_template);
  void reach_data();
  uint32_t style_for(const CellStyle& style, uint32_t base);
  void write(std::span<Cell> cells, bool is_title);
  void fit(Cell& cell, size_t index, bool is_title);
  void copy_old_rows(uint32_t end, uint32_t shift);
  uint32_t checked(uint64_t row) const;

  WorkbookEditor& editor_;
  const SheetLayout& layout_;
  bool is_new_sheet_ = true, is_empty_sheet_ = true;
  OldRows old_;
  uint32_t first_row_ = 0, next_row_ = 0, gap_ = 0;
  std::map<std::string, uint32_t> named_styles_;
  std::vector<std::optional<uint32_t>> styles_;  // Of each column, from its first row on.
  std::vector<uint32_t> columns_;                // Where each is in the sheet.
  std::vector<size_t> widths_;
  SheetEnding ending_;
  size_t styled_links_ = 0;
  std::map<uint32_t, uint32_t> link_styles_;
  std::vector<Cell> merged_;
};

}  // namespace samovar::excel
