#include "document/xml_editor.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/charset.hpp"
#include "base/strings.hpp"

namespace samovar {
namespace {

constexpr std::string_view blanks = " \t\r\n";

bool is_self_closing(const XmlElement& element) { return element.inner.end == element.outer.end; }
size_t end_of_attributes(const XmlElement& element) { return element.inner.begin - (is_self_closing(element) ? 2 : 1); }

}  // namespace

std::string XmlEditor::escaped(std::string_view text, bool in_attribute) const {
  const bool holds_any_character = document_.encoding.starts_with("UTF") || is_utf8(document_.encoding);
  std::string out;
  while (!text.empty()) {
    const char32_t c = take_code_point(text);
    if (c < ' ' && blanks.find(static_cast<char>(c)) == std::string_view::npos) {
      throw invalid("XML cannot hold the control character U+{:04X}", static_cast<unsigned>(c));
    }
    if (c == '&') {
      out += "&amp;";
    } else if (c == '<' || c == '>') {
      out += c == '<' ? "&lt;" : "&gt;";
    } else if (c == '\r' || (in_attribute && (c < ' ' || c == '"' || c == '\'')) || (c > '~' && !holds_any_character)) {
      out += fmt::format("&#x{:x};", static_cast<unsigned>(c));
    } else {
      append_utf8(out, c);
    }
  }
  return out;
}

void XmlEditor::put_inside(const XmlElement& element, Span span, std::string text) {
  if (!is_self_closing(element)) {
    edits_.push_back({span, std::move(text)});
  } else if (const auto earlier = std::ranges::find(edits_, &element, &Edit::opens); earlier != edits_.end()) {
    earlier->text += text;
  } else {
    edits_.push_back({{end_of_attributes(element), element.outer.end}, std::move(text), &element});
  }
}

void XmlEditor::set_text(const XmlElement& element, std::string_view text) {
  if (text != element.text) put_inside(element, element.inner, escaped(text, false));
}

void XmlEditor::set_attribute(const XmlElement& element, std::string_view name, std::string_view value) {
  // The parser gives attributes in order but without positions. In a tag, quotes occur only round values.
  const std::string& source = document_.source;
  size_t position = element.outer.begin;
  for (const auto& [key, old_value] : element.attributes) {
    const size_t open = source.find_first_of("\"'", position);
    position = source.find(source[open], open + 1) + 1;
    if (!equals_ignoring_case(key, name)) continue;
    if (value != old_value) edits_.push_back({{open + 1, position - 1}, escaped(value, true)});
    return;
  }
  const size_t end = end_of_attributes(element);
  edits_.push_back({{end, end}, fmt::format(" {}=\"{}\"", name, escaped(value, true))});
}

// The line end and indentation before an element; empty if it does not start a line.
Span XmlEditor::line_start_before(const XmlElement& element) const {
  const std::string& source = document_.source;
  const size_t begin = element.outer.begin;
  const size_t last = begin == 0 ? std::string::npos : source.find_last_not_of(" \t", begin - 1);
  if (last == std::string::npos || source[last] != '\n') return {begin, begin};
  return {last > 0 && source[last - 1] == '\r' ? last - 1 : last, begin};
}

void XmlEditor::append_child(const XmlElement& parent, std::string_view markup) {
  if (parent.children.empty()) return put_inside(parent, {parent.inner.end, parent.inner.end}, std::string(markup));
  const XmlElement& last = parent.children.back();
  edits_.push_back(
      {{last.outer.end, last.outer.end}, std::string(document_.source_of(line_start_before(last))).append(markup)});
}

void XmlEditor::remove(const XmlElement& element) {
  edits_.push_back({{line_start_before(element).begin, element.outer.end}, ""});
}

std::string XmlEditor::save() const {
  std::vector<Edit> edits = edits_;
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return std::pair(edit.span.begin, edit.span.end); });
  std::string text;
  size_t copied = 0;
  for (const Edit& edit : edits) {
    if (edit.span.begin < copied) throw std::logic_error("two edits of a document overlap");
    text += document_.source_of({copied, edit.span.begin});
    text += edit.opens == nullptr ? edit.text : fmt::format(">{}</{}>", edit.text, edit.opens->name);
    copied = edit.span.end;
  }
  text += document_.source_of({copied, document_.source.size()});
  return is_utf8(document_.encoding) ? text : transcode(text, "UTF-8", document_.encoding);
}

}  // namespace samovar
