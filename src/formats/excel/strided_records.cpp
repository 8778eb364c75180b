#include "formats/excel/strided_records.hpp"

#include <algorithm>
#include <map>

namespace samovar::excel {

Position Strides::cell(size_t record, size_t index) const {
  Position position = first[index];
  (go_right ? position.column : position.row) += record * step;
  return position;
}

std::shared_ptr<const SheetRows> strided_records(WorkbookReader& reader, size_t sheet, const Strides& strides) {
  const auto along = [&](Position cell) { return strides.go_right ? cell.column : cell.row; };
  const auto across = [&](Position cell) { return strides.go_right ? cell.row : cell.column; };
  std::multimap<uint32_t, uint32_t> by_lane;
  for (uint32_t index = 0; index < strides.first.size(); ++index) by_lane.emplace(across(strides.first[index]), index);

  auto records = std::make_shared<SheetRows>();
  std::vector<std::pair<uint32_t, Cell>> found;
  const auto take = [&](Cell cell, Position at) {
    for (auto [lane, end] = by_lane.equal_range(across(at)); lane != end; ++lane) {
      const uint32_t start = along(strides.first[lane->second]);
      if (along(at) < start || (along(at) - start) % strides.step != 0) continue;
      cell.column = lane->second;
      cell.text = records->keep(cell.text);
      found.emplace_back((along(at) - start) / strides.step, cell);
    }
  };
  reader.read(sheet, [&](const std::shared_ptr<const SheetRows>& rows) {
    for (const SheetRows::Row& row : rows->rows) {
      for (const Cell& cell : rows->cells_of(row)) {
        for (uint32_t repeat = 0; repeat < row.count; ++repeat) take(cell, {row.number + repeat, cell.column});
      }
    }
    return true;
  });
  std::ranges::sort(found, {}, [](const auto& own) { return std::pair(own.first, own.second.column); });
  for (const auto& [record, cell] : found) {
    if (records->rows.empty() || records->rows.back().number != record)
      records->rows.push_back({record, static_cast<uint32_t>(records->cells.size())});
    records->add(cell);
  }
  return records;
}

}  // namespace samovar::excel
