#include "formats/excel/xlsx_styles.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "formats/excel/xml_scanner.hpp"
#include "formats/excel/xml_splicing.hpp"

namespace samovar::excel {
namespace {

std::vector<std::string> items_of(const std::string& xml, std::string_view list, std::string_view item) {
  const std::string inner = first_element(xml, list).inner(xml);
  std::vector<std::string> items;
  for (const Element& element : elements(inner, item)) items.push_back(element.whole(inner));
  return items;
}

// The item's place in a list, which gets it if need be.
size_t place_in(std::string& xml, std::string_view list, std::string_view name, const std::string& item) {
  const std::vector<std::string> items = items_of(xml, list, name);
  const size_t place = std::ranges::find(items, item) - items.begin();
  if (place < items.size()) return place;
  append_child(xml, list, item);
  set_attribute(xml, first_element(xml, list).begin, "count", std::to_string(place + 1));
  return place;
}

uint32_t format_id(std::string& xml, const std::string& code) {
  if (elements(xml, "numFmts").empty()) xml.insert(first_element(xml, "styleSheet").inner_begin, "<numFmts/>");
  uint32_t id = 164;
  for (const std::string& format : items_of(xml, "numFmts", "numFmt")) {
    if (attribute_of(format, "formatCode") == code) return number_attribute(format, "numFmtId");
    id = std::max(id, number_attribute(format, "numFmtId") + 1);
  }
  place_in(xml, "numFmts", "numFmt", fmt::format(R"(<numFmt numFmtId="{}" formatCode="{}"/>)", id, escaped(code)));
  return id;
}

size_t font_id(std::string& xml, size_t base, const StyleChange& change) {
  const std::vector<std::string> fonts = items_of(xml, "fonts", "font");
  std::string font = base < fonts.size() ? fonts[base] : "<font/>";
  const auto set = [&font](std::string_view name, std::string_view element) {
    change_elements(font, name, [](std::string& old) { old.clear(); });
    append_child(font, "font", element);
  };
  if (change.look && change.look->is_bold) set("b", "<b/>");
  if (change.is_link) {
    set("u", "<u/>");
    set("color", R"(<color rgb="FF0000FF"/>)");
  }
  return place_in(xml, "fonts", "font", font);
}

}  // namespace

uint32_t add_xlsx_style(std::string& xml, uint32_t base, const StyleChange& change) {
  const std::vector<std::string> styles = items_of(xml, "cellXfs", "xf");
  if (base >= styles.size()) return base;
  std::string style = styles[base];
  if (!change.format.empty()) {
    set_attribute(style, 0, "numFmtId", std::to_string(format_id(xml, change.format)));
    set_attribute(style, 0, "applyNumberFormat", "1");
  }
  if (change.look || change.is_link) {
    set_attribute(style, 0, "fontId", std::to_string(font_id(xml, number_attribute(style, "fontId"), change)));
    set_attribute(style, 0, "applyFont", "1");
  }
  return place_in(xml, "cellXfs", "xf", style);
}

}  // namespace samovar::excel
