#pragma once

#include <unordered_map>

#include "formats/excel/biff.hpp"
#include "formats/excel/workbook_editor.hpp"

namespace samovar::excel {

// The records that an .xls workbook's strings and styles gain. Each kind follows the last old one of that kind.
class XlsTables {
 public:
  explicit XlsTables(const biff::Records& globals);

  uint32_t add_string(std::string_view text);
  uint32_t add_style(uint32_t base, const StyleChange& change);

  // The old records with the new. `sheets` replaces those of BoundSheet, and starts at `sheets_offset`.
  std::string globals(std::string_view sheets, size_t& sheets_offset) const;

 private:
  uint16_t format_id(const std::string& code);
  uint16_t font_id(const std::string& record);

  const biff::Records& old_;
  std::vector<std::string> styles_, fonts_;
  std::map<std::string, uint16_t> formats_;
  std::map<uint16_t, std::string> added_;  // Whole records, by the id of the one that they follow.
  uint16_t next_format_ = 164;
  std::unordered_map<std::string, uint32_t> strings_;
  std::vector<std::string> string_records_;
  uint32_t string_uses_ = 0, string_count_ = 0;
};

// The stream of a workbook without sheets, and of an empty sheet.
std::string empty_xls_globals();
std::string empty_xls_sheet();

}  // namespace samovar::excel
