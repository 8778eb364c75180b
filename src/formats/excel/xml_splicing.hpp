#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// Small changes to the XML of an .xlsx file, which leave the rest of its text as it is.
namespace samovar::excel {

struct Element {
  size_t begin, inner_begin, inner_end, end;

  std::string whole(const std::string& xml) const { return xml.substr(begin, end - begin); }
  std::string inner(const std::string& xml) const { return xml.substr(inner_begin, inner_end - inner_begin); }
};

// Those of one name, which does not nest.
std::vector<Element> elements(const std::string& xml, std::string_view name);
// Throws if there is none.
Element first_element(const std::string& xml, std::string_view name);
// Of the first tag. Empty or 0 if it has none.
std::string attribute_of(const std::string& element, std::string_view name);
uint32_t number_attribute(const std::string& element, std::string_view name);
// Of the tag at `begin`. `value` is escaped already.
void set_attribute(std::string& xml, size_t begin, std::string_view name, std::string_view value);
void append_child(std::string& xml, std::string_view parent, std::string_view child);
// Replaces each element of that name by what `change` makes of it.
void change_elements(std::string& xml, std::string_view name, const std::function<void(std::string&)>& change);

// Moves a formula's references to the rows of `sheet` from `first` on (counted from 0) down by `count`. References
// that name no sheet count if `is_on_sheet`. The formula and the name are spelled as in XML.
std::string with_moved_rows(std::string_view formula, std::string_view sheet, bool is_on_sheet, uint32_t first,
                            uint32_t count);

}  // namespace samovar::excel
