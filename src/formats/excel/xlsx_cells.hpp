#pragma once

#include "formats/excel/workbook_reader.hpp"

// The XML of an .xlsx file's sheets and shared texts, in pieces that any thread may parse.
namespace samovar::excel {

// What cells refer to.
struct XlsxTables {
  std::shared_ptr<const NumberFormats> formats;
  bool is_1904 = false;
  std::vector<std::string_view> texts;
  std::vector<std::shared_ptr<const SheetRows>> owners;
};

// The number of a row that only follows the one before.
constexpr uint32_t next_row_number = UINT32_MAX;

// Both take whole elements, and return whether the list ends in this piece.
bool parse_xlsx_rows(std::string_view xml, const XlsxTables& tables, SheetRows& out);
// Gives a cell for each text.
bool parse_xlsx_texts(std::string_view xml, SheetRows& out);

}  // namespace samovar::excel
