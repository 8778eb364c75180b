#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"

namespace samovar {

// Byte positions in XmlDocument::source.
struct Span {
  size_t begin = 0, end = 0;
};

// Names match ignoring case, as in Kettle.
struct XmlElement {
  std::string name;
  std::string text;  // Its own character data. Empty for an element with children and only white space.
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<XmlElement> children;
  size_t line = 0;
  Span outer, inner;  // With and without its tags. `inner` of <a/> is empty and at the end of `outer`.

  // A path is names with slashes between them, such as "fields/field".
  std::vector<const XmlElement*> all(std::string_view path) const;
  const XmlElement* find(std::string_view path) const;
  // The first text at a path that is not empty, else "".
  const std::string& text_at(std::string_view path) const;
  const std::string* attribute(std::string_view attribute_name) const;
};

// A document with the text that it was read from, so that saving can change only what was edited.
struct XmlDocument {
  // Throws an error with the file and line for text that is not well-formed.
  static XmlDocument parse(std::string bytes, std::string path);
  static XmlDocument load(const std::string& path);

  Place place(const XmlElement& element) const { return {.document = path, .line = element.line}; }
  std::string_view source_of(Span span) const { return {source.data() + span.begin, span.end - span.begin}; }

  std::string path;
  std::string source;    // In UTF-8, with the byte order mark if there was one.
  std::string encoding;  // Of the file.
  XmlElement root;
};

}  // namespace samovar
