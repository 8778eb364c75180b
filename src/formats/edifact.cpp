#include "formats/edifact.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "expr/functions/escapes.hpp"

namespace samovar {
namespace {

class EdifactReader {
 public:
  EdifactReader(std::string& out, std::string_view message) : out_(out), message_(message), rest_(trimmed(message)) {
    constexpr size_t advice_size = 9;
    if (!rest_.starts_with("UNA") || rest_.size() < advice_size) return;
    value_end_ = rest_[3];
    element_end_ = rest_[4];
    release_ = rest_[6] == ' ' ? '\0' : rest_[6];
    segment_end_ = rest_[8];
    rest_.remove_prefix(advice_size);
  }

  void write() {
    out_ += "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<edifact>\n";
    while (!rest_.empty()) write_segment();
    out_ += "</edifact>";
  }

 private:
  bool take(char separator) {
    const bool is_next = rest_.starts_with(separator);
    rest_.remove_prefix(is_next ? 1 : 0);
    return is_next;
  }

  const std::string& take_text() {
    text_.clear();
    while (!rest_.empty() && rest_[0] != value_end_ && rest_[0] != element_end_ && rest_[0] != segment_end_) {
      if (take(release_) && rest_.empty()) break;
      text_ += rest_[0];
      rest_.remove_prefix(1);
    }
    return text_;
  }

  void write_text(std::string_view before, std::string_view after) {
    out_ += before;
    fn::escape_xml(out_, take_text());
    out_ += after;
  }

  Error malformed(std::string_view problem) const {
    return invalid("line {} of the EDIFACT message: {}", 1 + std::count(message_.data(), rest_.data(), '\n'), problem);
  }

  void write_segment() {
    const std::string tag(trimmed(take_text()));
    const auto is_letter = [](char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; };
    const auto fits_name = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; };
    if (tag.empty() || !is_letter(tag.front()) || !std::ranges::all_of(tag, fits_name)) {
      throw malformed(shown(tag) + " is not the tag of a segment");
    }
    out_ += "\t<" + tag + ">\n";
    while (take(value_end_)) write_text("\t\t<index>", "</index>\n");
    while (take(element_end_)) {
      out_ += "\t\t<element>\n";
      do {
        write_text("\t\t\t<value>", "</value>\n");
      } while (take(value_end_));
      out_ += "\t\t</element>\n";
    }
    if (!take(segment_end_)) throw malformed(fmt::format("the segment {} does not end with {}", tag, segment_end_));
    out_ += "\t</" + tag + ">\n";
  }

  std::string& out_;
  std::string_view message_, rest_;
  std::string text_;
  char value_end_ = ':', element_end_ = '+', release_ = '?', segment_end_ = '\'';
};

}  // namespace

void edifact_to_xml(std::string& out, std::string_view message) { EdifactReader(out, message).write(); }

}  // namespace samovar
