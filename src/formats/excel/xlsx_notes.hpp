#pragma once

#include "formats/excel/workbook_editor.hpp"
#include "formats/excel/xlsx_package.hpp"

// What an .xlsx sheet keeps in parts of its own. `sheet` is its part, and `tail` its XML after the cells.
namespace samovar::excel {

void add_links(Package& package, const std::string& sheet, std::string& tail, const std::vector<CellNote>& links);
void add_comments(Package& package, const std::string& sheet, std::string& tail, const std::vector<CellNote>& comments);

// Gives the part `to` its own copies of the drawings, charts and comments of `from`.
void copy_attachments(Package& package, const std::string& from, const std::string& to);

}  // namespace samovar::excel
