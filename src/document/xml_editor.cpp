#include "document/xml_editor.hpp"

#include <algorithm>

#include "base/charset.hpp"
#include "base/strings.hpp"
#include "document/xml_matching.hpp"

namespace samovar {
namespace {

constexpr std::string_view blanks = " \t\r\n", indent_step = "  ";

bool is_self_closing(const XmlElement& element) { return element.inner.end == element.outer.end; }
size_t end_of_attributes(const XmlElement& element) { return element.inner.begin - (is_self_closing(element) ? 2 : 1); }
std::string_view own_text(const XmlElement& element) {
  return element.children.empty() || !trimmed(element.text).empty() ? element.text : std::string_view();
}

// Walks both trees in the order of the source, and copies what lies between the edits.
class Splicer {
 public:
  explicit Splicer(const XmlDocument& document)
      : source_(document.source),
        line_end_(source_.find("\r\n") == source_.find('\n') - 1 ? "\r\n" : "\n"),
        holds_any_character_(document.encoding.starts_with("UTF") || is_utf8(document.encoding)) {}

  void update(const XmlElement& old, const XmlElement& wanted) {
    if (old.name != wanted.name) return replace(old.outer, markup(wanted, line_start(old)));
    update_attributes(old, wanted);
    if (own_text(old) == own_text(wanted) && old.children.empty() == wanted.children.empty()) {
      update_children(old, wanted);
    } else if (is_self_closing(old)) {
      replace({end_of_attributes(old), old.outer.end},
              fmt::format(">{}</{}>", content(wanted, line_start(old)), old.name));
    } else {
      replace(old.inner, content(wanted, line_start(old)));
    }
  }

  std::string finish() && { return std::move(result_.append(source_, copied_)); }

 private:
  void replace(Span span, std::string_view text) {
    result_.append(source_, copied_, span.begin - copied_).append(text);
    copied_ = span.end;
  }

  // Where the line end and indentation before an element start, or the element itself if it does not start a line.
  size_t before_indentation(const XmlElement& element) const {
    const size_t begin = element.outer.begin;
    const size_t last = begin == 0 ? std::string::npos : source_.find_last_not_of(" \t", begin - 1);
    if (last == std::string::npos || source_[last] != '\n') return begin;
    return last > 0 && source_[last - 1] == '\r' ? last - 1 : last;
  }

  std::string line_start(const XmlElement& element) const {
    const size_t begin = before_indentation(element);
    return begin == element.outer.begin ? line_end_ : source_.substr(begin, element.outer.begin - begin);
  }

  void update_attributes(const XmlElement& old, const XmlElement& wanted) {
    if (old.attributes == wanted.attributes) return;
    const auto name_of = &std::pair<std::string, std::string>::first;
    // The parser gives attributes in order but without positions. In a tag, quotes occur only round values.
    size_t position = old.outer.begin + 1 + old.name.size();
    for (const auto& [name, value] : old.attributes) {
      const size_t open = source_.find_first_of("\"'", position), close = source_.find(source_[open], open + 1);
      const auto kept = std::ranges::find(wanted.attributes, name, name_of);
      if (kept == wanted.attributes.end()) {
        replace({position, close + 1}, "");
      } else if (kept->second != value) {
        replace({open + 1, close}, escaped(kept->second, true));
      }
      position = close + 1;
    }
    for (const auto& [name, value] : wanted.attributes) {
      if (std::ranges::count(old.attributes, name, name_of) == 0) replace({position, position}, attribute(name, value));
    }
  }

  void update_children(const XmlElement& old, const XmlElement& wanted) {
    const std::vector<std::optional<size_t>> origins = match_children(old, wanted);
    size_t next = 0;
    const auto remove_up_to = [&](size_t end) {
      for (; next < end; ++next) replace({before_indentation(old.children[next]), old.children[next].outer.end}, "");
    };
    for (size_t i = 0; i < origins.size(); ++i) {
      if (origins[i]) {
        remove_up_to(*origins[i]);
        update(old.children[next++], wanted.children[i]);
      } else {
        const std::string start = line_start(old.children.front());
        const size_t position = next == 0 ? old.inner.begin : old.children[next - 1].outer.end;
        replace({position, position}, start + markup(wanted.children[i], start));
      }
    }
    remove_up_to(old.children.size());
  }

  std::string escaped(std::string_view text, bool in_attribute) const {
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
      } else if (c == '\r' || (in_attribute && (c < ' ' || c == '"' || c == '\'')) ||
                 (c > '~' && !holds_any_character_)) {
        out += fmt::format("&#x{:x};", static_cast<unsigned>(c));
      } else if (c == '\n') {
        out += line_end_;
      } else {
        append_utf8(out, c);
      }
    }
    return out;
  }

  std::string attribute(std::string_view name, std::string_view value) const {
    return fmt::format(" {}=\"{}\"", name, escaped(value, true));
  }

  std::string content(const XmlElement& element, const std::string& start) const {
    std::string text = escaped(own_text(element), false);
    const std::string inner_start = text.empty() ? start + std::string(indent_step) : "";
    for (const XmlElement& child : element.children) text += inner_start + markup(child, inner_start);
    return element.children.empty() || inner_start.empty() ? text : text + start;
  }

  std::string markup(const XmlElement& element, const std::string& start) const {
    std::string tag = "<" + element.name;
    for (const auto& [name, value] : element.attributes) tag += attribute(name, value);
    const std::string inside = content(element, start);
    return inside.empty() ? tag + "/>" : fmt::format("{}>{}</{}>", tag, inside, element.name);
  }

  const std::string& source_;
  const std::string line_end_;
  const bool holds_any_character_;
  std::string result_;
  size_t copied_ = 0;
};

}  // namespace

std::string edited_source(const XmlDocument& original, const XmlElement& wanted) {
  Splicer splicer(original);
  splicer.update(original.root, wanted);
  const std::string text = std::move(splicer).finish();
  return is_utf8(original.encoding) ? text : transcode(text, "UTF-8", original.encoding);
}

std::string new_source(const XmlElement& root) {
  static const XmlDocument empty = XmlDocument::parse("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<empty/>\n", "");
  return edited_source(empty, root);
}

}  // namespace samovar
