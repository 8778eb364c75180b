#pragma once

#include <map>
#include <span>
#include <vector>

#include "base/local_file.hpp"
#include "formats/archive/deflater.hpp"
#include "formats/excel/cell.hpp"

namespace samovar::excel {

// How cells look, by the numbers of the .xls format. An .xlsx file takes only the weight.
struct Look {
  std::string font = "Arial";
  int points = 10;
  bool is_bold = false, is_italic = false;
  int underline = 0, colour = 0, background = 0;  // A colour of 0 is none.
  int alignment = 0, rotation = 0;
};

// How one style differs from another.
struct StyleChange {
  std::string format;  // Empty keeps it.
  std::optional<Look> look;
  bool is_link = false;  // Blue and underlined.
};

// A cell's link or comment.
struct CellNote {
  Position cell;
  std::string text, author;

  // Such as 'Sheet 2'!A1.
  bool is_internal_link() const { return text.starts_with('\''); }
};

// The cells that a sheet had before.
struct OldRow {
  std::string properties;  // Such as its height, in the format's own form.
  std::vector<Cell> cells;
};
using OldRows = std::map<uint32_t, OldRow>;

// What is known of a sheet only when all its rows are written.
struct SheetEnding {
  std::map<uint32_t, size_t> widths;      // Of columns, in characters.
  uint32_t pushed_from = 0, pushed = 0;   // The old rows from the first on have moved down by the second.
  std::vector<CellNote> links, comments;  // Only an .xlsx file takes comments.
};

// Writes a workbook that is new or a changed copy of another. One sheet is written; the rest is kept as it is.
// The calls come in the order of their declaration.
class WorkbookEditor {
 public:
  virtual ~WorkbookEditor() = default;

  virtual Position size_limit() const = 0;
  virtual bool is_1904() const = 0;
  virtual std::vector<std::string> sheet_names() const = 0;
  // Makes every program calculate the old formulas anew, instead of showing their stored results.
  virtual void forget_results() = 0;
  // The texts stay valid while the editor lives.
  virtual OldRows rows_of(size_t sheet) = 0;
  virtual void hide(size_t sheet) = 0;
  // Chooses the sheet to write, where the number of sheets means a new one. It gets the layout of the sheet `like`,
  // which may be itself, and no cells.
  virtual void start_sheet(size_t sheet, const std::string& name, std::optional<size_t> like) = 0;
  virtual void activate() = 0;
  virtual void protect(std::string_view password) = 0;
  // The style of a cell that has none.
  virtual uint32_t plain_style() const = 0;
  virtual uint32_t add_style(uint32_t base, const StyleChange& change) = 0;
  // Rows and cells come in order. Dates come as numbers.
  virtual void put_row(uint32_t row, std::string_view properties, std::span<const Cell> cells) = 0;
  virtual void finish(const SheetEnding& ending) = 0;
};

// `old` may be null, and must outlive the editor. finish() leaves `out` open.
std::unique_ptr<WorkbookEditor> edit_xls(LocalFile* old, ByteSink& out);
// With a folder, rows wait there for the ending. Without one, the ending has no widths and pushes nothing.
std::unique_ptr<WorkbookEditor> edit_xlsx(LocalFile* old, ByteSink& out, const Workers& workers,
                                          const std::optional<std::string>& spill_folder);

// OldRow::properties of an .xls row of this height, in twentieths of a point.
std::string xls_row_height(int twips);

}  // namespace samovar::excel
