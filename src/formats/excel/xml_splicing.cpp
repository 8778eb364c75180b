#include "formats/excel/xml_splicing.hpp"

#include "base/strings.hpp"
#include "formats/excel/cell.hpp"
#include "formats/excel/xml_scanner.hpp"
#include "formats/little_endian.hpp"

namespace samovar::excel {

std::vector<Element> elements(const std::string& xml, std::string_view name) {
  std::vector<Element> found;
  for (XmlScanner in(xml); in.next();) {
    if (!in.opens(name)) continue;
    const size_t begin = in.tag_begin(), inner_begin = in.tag_end();
    in.skip_element();
    found.push_back({begin, inner_begin, std::max(inner_begin, in.tag_begin()), in.tag_end()});
  }
  return found;
}

Element first_element(const std::string& xml, std::string_view name) {
  const std::vector<Element> found = elements(xml, name);
  if (found.empty()) throw damaged_file();
  return found.front();
}

std::string attribute_of(const std::string& element, std::string_view name) {
  XmlScanner in(element);
  return in.next() ? in.attribute(name) : "";
}

uint32_t number_attribute(const std::string& element, std::string_view name) {
  return parse_integer(attribute_of(element, name)).value_or(0);
}

void set_attribute(std::string& xml, size_t begin, std::string_view name, std::string_view value) {
  XmlScanner in(std::string_view(xml).substr(begin));
  if (!in.next()) throw damaged_file();
  std::optional<std::string_view> old;
  in.attributes([&](std::string_view other, std::string_view text) { old = other == name ? text : old; });
  if (old) {
    xml.replace(old->data() - xml.data(), old->size(), value);
  } else {
    xml.insert(in.name().end() - xml.data(), fmt::format(" {}=\"{}\"", name, value));
  }
}

void append_child(std::string& xml, std::string_view parent, std::string_view child) {
  const Element element = first_element(xml, parent);
  if (element.inner_begin == element.end) {
    xml.replace(element.end - 2, 2, fmt::format(">{}</{}>", child, parent));
  } else {
    xml.insert(element.inner_end, child);
  }
}

void change_elements(std::string& xml, std::string_view name, const std::function<void(std::string&)>& change) {
  std::string out;
  size_t done = 0;
  for (const Element& element : elements(xml, name)) {
    std::string text = element.whole(xml);
    change(text);
    out.append(xml, done, element.begin - done).append(text);
    done = element.end;
  }
  xml = out.append(xml, done);
}

std::string with_moved_rows(std::string_view formula, std::string_view sheet, bool is_on_sheet, uint32_t first,
                            uint32_t count) {
  const auto is_word = [](uint8_t byte) {
    return std::isalnum(byte) != 0 || byte >= 0x80 || byte == '$' || byte == '_' || byte == '.';
  };
  const std::string text = replace_all(replace_all(replace_all(formula, "&quot;", "\""), "&#34;", "\""), "&apos;", "'");
  std::string out;
  bool applies = is_on_sheet;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    const bool is_quoted = text[at] == '"' || text[at] == '\'';
    for (end = at; is_quoted && end < text.size() && text[end] == text[at];) {
      end = std::min(text.find(text[at], end + 1), text.size() - 1) + 1;
    }
    while (!is_quoted && end < text.size() && is_word(text[end])) ++end;
    end = std::max(end, at + 1);
    std::string word = text.substr(at, end - at);
    if (text[end] == '!') {
      applies = equals_ignoring_case(is_quoted ? replace_all(word.substr(1, word.size() - 2), "''", "'") : word, sheet);
    } else if (const auto cell = parse_position(word); cell && text[end] != '(' && text[end] != '[') {
      if (applies && cell->row >= first) {
        word = word.substr(0, word.find_first_of("0123456789")) +
               std::to_string(std::min(cell->row + count + 1, most_rows));
      }
    } else if (word != "!" && word != ":") {
      applies = is_on_sheet;
    }
    out += word;
  }
  return out;
}

}  // namespace samovar::excel
