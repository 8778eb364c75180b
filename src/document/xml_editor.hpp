#pragma once

#include "document/xml.hpp"

namespace samovar {

// Changes to a document, spliced into its source so that every other byte stays: character references, line ends,
// comments and the tags of steps that Samovar does not know. Edits must not overlap.
class XmlEditor {
 public:
  explicit XmlEditor(const XmlDocument& document) : document_(document) {}

  // Setting the value that is already there changes nothing.
  void set_text(const XmlElement& element, std::string_view text);
  void set_attribute(const XmlElement& element, std::string_view name, std::string_view value);
  // `markup` is well-formed XML. It goes on a line of its own where the last child has one.
  void append_child(const XmlElement& parent, std::string_view markup);
  // With its line, if it has that to itself.
  void remove(const XmlElement& element);

  // The file's new bytes, in its own encoding.
  std::string save() const;

 private:
  struct Edit {
    Span span;
    std::string text;
    const XmlElement* opens = nullptr;  // The <a/> that must become <a></a> to hold the text.
  };

  void put_inside(const XmlElement& element, Span span, std::string text);
  Span line_start_before(const XmlElement& element) const;
  std::string escaped(std::string_view text, bool in_attribute) const;

  const XmlDocument& document_;
  std::vector<Edit> edits_;
};

}  // namespace samovar
