#pragma once

#include <variant>

#include "data/masks/date_mask.hpp"
#include "data/masks/number_mask.hpp"
#include "formats/excel/cell.hpp"
#include "formats/excel/number_formats.hpp"

namespace samovar::excel {

// Spells cells as a spreadsheet in American English shows them. Used by one thread.
class ShownTexts {
 public:
  // Without formats, numbers have all their digits and dates are as in ISO 8601.
  explicit ShownTexts(const NumberFormats* formats) : formats_(formats) {}

  // Valid until the next call.
  std::string_view operator()(const Cell& cell);

 private:
  using Mask = std::variant<std::monostate, NumberMask, DateMask>;

  Mask mask_for(const Cell& cell) const;

  const NumberFormats* formats_;
  std::map<std::pair<uint32_t, CellKind>, Mask> masks_;
  std::string text_;
};

}  // namespace samovar::excel
