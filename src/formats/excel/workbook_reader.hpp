#pragma once

#include <memory_resource>
#include <span>

#include "base/local_file.hpp"
#include "formats/archive/deflater.hpp"
#include "formats/excel/cell.hpp"
#include "formats/excel/number_formats.hpp"

namespace samovar::excel {

// Some consecutive rows of a sheet. Rows that the file leaves out are left out here too.
struct SheetRows {
  struct Row {
    uint32_t number = 0;  // From 0.
    uint32_t first_cell = 0, end_cell = 0;
    uint32_t count = 1;  // How often it is repeated.
  };

  std::span<const Cell> cells_of(const Row& row) const {
    return {cells.data() + row.first_cell, cells.data() + row.end_cell};
  }
  // A copy that lives as long as this.
  std::string_view keep(std::string_view text);
  // To the last row.
  void add(const Cell& cell) {
    cells.push_back(cell);
    rows.back().end_cell = cells.size();
  }

  std::vector<Row> rows;
  std::vector<Cell> cells;  // None is Blank.
  std::pmr::monotonic_buffer_resource texts;
  std::shared_ptr<const void> shared_texts;
};

class WorkbookReader {
 public:
  // False if it wants no more.
  using Take = std::function<bool(std::shared_ptr<const SheetRows>)>;

  virtual ~WorkbookReader() = default;

  // A chart has no rows.
  virtual void read(size_t sheet, const Take& take) = 0;

  std::vector<std::string> sheet_names;
  std::shared_ptr<NumberFormats> formats = std::make_shared<NumberFormats>();
  bool is_1904 = false, is_xls = false;
};

// Tells .xls, .xlsx and .ods by their content. `file` must outlive the reader. `charset` is for a workbook of Excel 95
// that does not name its own.
std::unique_ptr<WorkbookReader> open_workbook(LocalFile& file, const Workers& workers, const std::string& charset);

std::unique_ptr<WorkbookReader> read_xls(LocalFile& file, const std::string& charset);
std::unique_ptr<WorkbookReader> read_xlsx(const LocalFile& file, const Workers& workers);
// From the member content.xml.
std::unique_ptr<WorkbookReader> read_ods(ByteSource& content);

// A Date if the style shows one, else a Number.
void set_number(Cell& cell, double number, const NumberFormats& formats, bool is_1904);

}  // namespace samovar::excel
