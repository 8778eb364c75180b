#pragma once

#include "formats/xml/parser.hpp"

namespace samovar::json {

// Reads JSON in constant memory, as the events of XML. A member is an element with its key as the name, and an array is
// that element once for each item. In a name, a character that XML forbids is spelt as in _x0040.
class XmlEvents {
 public:
  struct Names {
    std::string root;           // Of an element round all values. May be empty.
    std::string object, array;  // Of a value at the top.
    bool wraps_array = false;   // The items of an array at the top are in one more element of that name.
    bool has_underscores_for_blanks = false;
  };

  XmlEvents(Names names, xml::Handler& handler) : names_(std::move(names)), handler_(handler) {}

  // Throws BadDocument.
  void parse(const DocumentFile& file, const std::string& charset);
  uint64_t line() const { return line_; }

 private:
  class Tokens;

  void member(Tokens& tokens, const std::string& name, size_t depth);
  void element(Tokens& tokens, const std::string& name, size_t depth);

  Names names_;
  xml::Handler& handler_;
  uint64_t line_ = 1;
};

}  // namespace samovar::json
