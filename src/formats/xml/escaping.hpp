#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "expr/expression.hpp"

namespace samovar::xml {

// Writes values so that a parser gives them back unchanged. Thread-safe.
class Escaper {
 public:
  // Kettle's steps use two libraries, which spell some references differently.
  enum class Style {
    Tree,    // Always &gt;, and decimal references.
    Stream,  // &gt; only where it could end a CDATA section, and hexadecimal references.
    Plain,   // Clover's: always &gt;, hexadecimal references, and line ends as they are, which a parser normalises.
  };

  // A character that `charset` lacks is written as a reference. Throws for an unknown charset.
  explicit Escaper(Style style, const std::string& charset = "UTF-8");

  // Both throw Error for a character that XML cannot hold.
  void append_text(std::string& out, std::string_view text) const { append(out, text, false); }
  // ` name="value"`
  void append_attribute(std::string& out, std::string_view name, std::string_view value) const;
  // For a column of text. An attribute's value comes without its quotes.
  Expr escaped(const Expr& text, bool is_attribute) const;
  // Changes only the characters that the charset lacks.
  void append_markup(std::string& out, std::string_view markup) const;

 private:
  struct Repertoire;

  void append(std::string& out, std::string_view text, bool is_attribute) const;

  Style style_;
  std::shared_ptr<const Repertoire> repertoire_;  // Unset for all of Unicode.
};

// <?xml version="1.0" encoding="UTF-8"?>
std::string declaration(std::string_view charset);

bool fits_name(char32_t code, bool is_first);
// Throws an Error unless `name` can be the name of an element or attribute.
void require_name(std::string_view name);

}  // namespace samovar::xml
