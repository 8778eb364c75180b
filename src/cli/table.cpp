#include "cli/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/terminal.hpp"

namespace samovar::cli {

Table::Table(std::vector<Heading> headings) : headings_(std::move(headings)), widths_(headings_.size()) {
  std::vector<std::string> titles;
  titles.reserve(headings_.size());
  for (const Heading& heading : headings_) titles.push_back(heading.title);
  add(titles);
}

void Table::add(const std::vector<std::string>& cells) {
  std::vector<std::string>& row = rows_.emplace_back(headings_.size());
  for (size_t i = 0; i < cells.size(); ++i) {
    row[i] = fitted(cells[i], headings_[i].widest);
    widths_[i] = std::max(widths_[i], display_width(row[i]));
  }
}

std::string Table::text(size_t heading_lines) const {
  std::string text;
  const auto add_line = [&](const std::vector<std::string>& cells) {
    std::string line;
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::string padding(widths_[i] - display_width(cells[i]), ' ');
      line += (headings_[i].align == Align::Left ? cells[i] + padding : padding + cells[i]) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  };
  std::vector<std::string> rule;
  rule.reserve(widths_.size());
  for (const size_t width : widths_) rule.emplace_back(width, '-');
  for (size_t i = 0; i < rows_.size(); ++i) {
    add_line(rows_[i]);
    if (i + 1 == heading_lines) add_line(rule);
  }
  return text;
}

std::string grouped(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string brief(double number) {
  if (number >= 1e9) return fmt::format("{:.1f}G", number / 1e9);
  if (number >= 1e6) return fmt::format("{:.1f}M", number / 1e6);
  return number >= 1e4 ? fmt::format("{:.0f}k", number / 1e3) : fmt::format("{:.0f}", number);
}

std::string duration_text(double seconds) {
  if (seconds < 0.9995) return fmt::format("{:.0f} ms", seconds * 1000);
  if (seconds < 60) return fmt::format("{:.1f} s", seconds);
  const auto whole = static_cast<uint64_t>(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string counted(uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

}  // namespace samovar::cli
