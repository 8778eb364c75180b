#pragma once

#include "base/byte_stream.hpp"

namespace samovar::excel {

// Steps through the UTF-8 XML inside workbooks, several times faster than a general parser. It checks little, and
// refuses a DOCTYPE, so there are no entities but the built-in ones. Names lose their prefix.
class XmlScanner {
 public:
  explicit XmlScanner(ByteSource& source) : source_(&source) {}
  // With the whole text, views stay valid for as long as that does.
  explicit XmlScanner(std::string_view whole) : start_(whole.data()), at_(start_), end_(start_ + whole.size()) {}

  // Moves to the next tag, where `<a/>` counts as two. Appends the text before it to `text`. False at the end.
  bool next(std::string* text = nullptr);
  // The same, but throws at the end, and is false at the closing tag of that name.
  bool next_within(std::string_view element, std::string* text = nullptr);

  // At an opening tag: moves to its closing one, and appends the text between them to `text`.
  void skip_element(std::string* text = nullptr);

  bool opens(std::string_view name) const { return !is_closing_ && name_ == name; }
  bool closes(std::string_view name) const { return is_closing_ && name_ == name; }
  std::string_view name() const { return name_; }
  std::string_view tag() const { return tag_; }
  // Where the tag starts and ends in the whole text.
  size_t tag_begin() const { return tag_.data() - start_; }
  size_t tag_end() const { return tag_begin() + tag_.size(); }

  // Calls `visit(name, value)` for each attribute, with the references in the value as they stand.
  template <class Visitor>
  void attributes(const Visitor& visit) const {
    const char* const end = tag_.end();
    for (const char* at = name_.end(); at < end; ++at) {
      const char *name = at, *name_end = at;
      for (; at < end && *at != '"' && *at != '\''; ++at) {
        if (*at == ':' || (static_cast<uint8_t>(at[-1]) <= ' ' && *at > '=')) name = at + (*at == ':' ? 1 : 0);
        if (static_cast<uint8_t>(*at) > ' ' && *at != '=') name_end = at + 1;
      }
      if (at == end) return;
      const char* const value = at + 1;
      for (++at; at < end && *at != value[-1];) ++at;
      visit(std::string_view(name, std::max(name, name_end)), std::string_view(value, at));
    }
  }
  // Empty if it is absent.
  std::string attribute(std::string_view name) const;

 private:
  bool refill(const char* keep_from);
  bool pass_markup(std::string* text);

  ByteSource* source_ = nullptr;
  std::string buffer_;
  const char *start_ = nullptr, *at_ = nullptr, *end_ = nullptr;
  std::string_view tag_, name_;
  bool is_closing_ = false, owes_closing_ = false;
};

// For text and for attributes.
void append_escaped(std::string& out, std::string_view text);
std::string escaped(std::string_view text);

// The limit on one tag, and on the text of one cell.
constexpr size_t longest_text = size_t{16} << 20;

}  // namespace samovar::excel
