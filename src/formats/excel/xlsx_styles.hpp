#pragma once

#include "formats/excel/workbook_editor.hpp"

namespace samovar::excel {

// As WorkbookEditor::add_style, on the text of the part with an .xlsx file's styles.
uint32_t add_xlsx_style(std::string& xml, uint32_t base, const StyleChange& change);

}  // namespace samovar::excel
