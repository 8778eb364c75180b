#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace samovar::cli {

// Text in aligned columns.
class Table {
 public:
  enum class Align { Left, Right };
  struct Heading {
    std::string title;
    Align align = Align::Right;
    size_t widest = SIZE_MAX;  // Longer cells are cut.
  };

  explicit Table(std::vector<Heading> headings);

  void add(const std::vector<std::string>& cells);
  // The rule comes after this many lines.
  std::string text(size_t heading_lines = 1) const;

 private:
  std::vector<Heading> headings_;
  std::vector<size_t> widths_;
  std::vector<std::vector<std::string>> rows_;
};

// 1,234,567
std::string grouped(uint64_t number);
// 1.2M
std::string brief(double number);
// 3 ms, 1.25 s, 2:05, 1:02:05
std::string duration_text(double seconds);
// "1 row", "2 rows"
std::string counted(uint64_t number, std::string_view noun);

}  // namespace samovar::cli
