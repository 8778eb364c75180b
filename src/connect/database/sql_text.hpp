#pragma once

#include <functional>
#include <vector>

#include "connect/database/settings.hpp"

// Just enough of SQL's grammar to tell code from strings, names and comments.
namespace samovar::db {

struct Token {
  enum class Kind { Word, QuotedName, String, Blank, Sign };  // A comment is blank, and a number is a word.
  Kind kind;
  std::string_view text;
};

// The tokens together are the whole text. A quote that is never closed gives a string.
std::vector<Token> tokenize(std::string_view sql, Product product);

// The statements of a script, without their semicolons and the blanks and comments around them.
std::vector<std::string> split_script(std::string_view script, Product product);
// One statement, trimmed in the same way.
std::string bare_statement(std::string_view sql, Product product);
// In lower case, and past any parentheses.
std::string first_word(std::string_view sql, Product product);
// Whether a word or a quoted name is this name, ignoring case.
bool mentions(std::string_view sql, std::string_view name, Product product);

// Placeholders are JDBC's: ? stands for a parameter, and ?? for a question mark.
size_t count_placeholders(std::string_view sql, Product product);
std::string replace_placeholders(std::string_view sql, Product product, const std::function<std::string(size_t)>& text);

}  // namespace samovar::db
