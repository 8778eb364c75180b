#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace samovar::excel {

// The number format of each cell style of a workbook.
class NumberFormats {
 public:
  // Formats come before the styles that use them.
  void define(uint32_t id, std::string code) { defined_[id] = std::move(code); }
  void add_style(uint32_t format_id);

  // Whether it shows a date or a time.
  bool is_date(uint32_t style) const { return style < styles_.size() && styles_[style].is_date; }
  // Empty for "General".
  std::string_view code(uint32_t style) const {
    return style < styles_.size() ? styles_[style].code : std::string_view();
  }

 private:
  struct Style {
    std::string code;
    bool is_date;
  };

  std::map<uint32_t, std::string> defined_;
  std::vector<Style> styles_;
};

// The number format that shows what a Java mask would write.
std::string format_for_mask(std::string_view mask, bool is_date);
// The reverse. Empty for a format that no mask is like, such as "General" or a fraction.
std::string mask_for_format(std::string_view code, bool is_date);

}  // namespace samovar::excel
