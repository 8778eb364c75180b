#pragma once

#include <array>
#include <string>
#include <vector>

// A small table as people save it, before anything is known of its layout.
namespace samovar::delimited {

// Those that text holds less often come first.
constexpr std::array<std::string_view, 4> usual_separators = {"\t", ";", "|", ","};

struct Line {
  size_t number;
  std::vector<std::string> cells;
  std::string fault;

  size_t filled_cells() const;
};

// The first records of a text that ends with a line end, without those that have only blank cells.
std::vector<Line> lines_of(std::string_view text, std::string_view separator, size_t most, bool trims_unquoted = false);

}  // namespace samovar::delimited
