#include "formats/excel/shown_text.hpp"

#include "base/error.hpp"

namespace samovar::excel {

ShownTexts::Mask ShownTexts::mask_for(const Cell& cell) const {
  const bool is_date = cell.kind == CellKind::Date;
  const bool has_format = formats_ != nullptr && formats_->is_date(cell.style) == is_date;
  const std::string mask = has_format ? mask_for_format(formats_->code(cell.style), is_date) : "";
  if (is_date) return DateMask(mask.empty() ? "yyyy-MM-dd HH:mm:ss" : mask);
  try {
    return mask.empty() ? Mask() : NumberMask(mask);
  } catch (const Error&) {
    return {};  // Excel allows more than Java, such as text between digits. The plain digits lose nothing.
  }
}

std::string_view ShownTexts::operator()(const Cell& cell) {
  if (cell.kind == CellKind::Boolean) return cell.number != 0 ? "true" : "false";
  if (cell.kind != CellKind::Number && cell.kind != CellKind::Date) return cell.text;
  const auto [entry, is_new] = masks_.try_emplace({cell.style, cell.kind});
  if (is_new) entry->second = mask_for(cell);
  text_.clear();
  if (const auto* mask = std::get_if<DateMask>(&entry->second)) {
    mask->write({Date{static_cast<int64_t>(cell.number)}}, text_);
  } else if (const auto* digits = std::get_if<NumberMask>(&entry->second)) {
    digits->write(cell.number * (1 + 0x1p-50), text_);  // A half is rounded up, also one that is stored a little short.
  } else {
    fmt::format_to(std::back_inserter(text_), "{:.15G}", cell.number);
  }
  return text_;
}

}  // namespace samovar::excel
