#include "formats/excel/workbook_reader.hpp"

#include "formats/archive/zip_reader.hpp"
#include "formats/excel/workbook_file.hpp"

namespace samovar::excel {

std::string_view SheetRows::keep(std::string_view text) {
  if (text.empty()) return {};
  char* const copy = static_cast<char*>(texts.allocate(text.size(), 1));
  return {copy, text.copy(copy, text.size())};
}

std::unique_ptr<WorkbookReader> open_workbook(LocalFile& file, const Workers& workers, const std::string& charset) {
  if (container_of(file) == Container::Compound) return read_xls(file, charset);
  const ZipReader zip(file);
  const ZipMember* content = zip.find("content.xml");
  return content != nullptr ? read_ods(*zip.open(*content)) : read_xlsx(file, workers);
}

void set_number(Cell& cell, double number, const NumberFormats& formats, bool is_1904) {
  const bool is_date = formats.is_date(cell.style) && is_serial(number);
  cell.kind = is_date ? CellKind::Date : CellKind::Number;
  cell.number = is_date ? wall_time_of(number, is_1904) : number;
}

}  // namespace samovar::excel
