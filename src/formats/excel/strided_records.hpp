#pragma once

#include "formats/excel/workbook_reader.hpp"

namespace samovar::excel {

// Records that are not rows: each is `step` rows below the one before, or as many columns to its right.
struct Strides {
  std::vector<Position> first;  // The cells of the first record.
  uint32_t step = 1;
  bool go_right = false;

  Position cell(size_t record, size_t index) const;
};

// A row for each record, in which a cell's column is its place in `first`. It holds the whole sheet.
std::shared_ptr<const SheetRows> strided_records(WorkbookReader& reader, size_t sheet, const Strides& strides);

}  // namespace samovar::excel
