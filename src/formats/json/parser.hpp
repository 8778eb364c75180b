#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/document_format.hpp"

namespace samovar::json {

enum class Kind : uint8_t { Null, Boolean, Number, String, Array, Object };

// A parsed value is a run of nodes in document order. An object's children are its keys and values in turn.
struct Node {
  const char* bytes;  // A scalar's text, without quotes and escapes.
  uint32_t size;      // Of that text. For an array or object, how many nodes lie inside it.
  uint32_t line : 24;
  Kind kind : 7;
  bool is_copy : 1;  // `bytes` do not lie in the parser's input.

  bool is_container() const { return kind >= Kind::Array; }
  std::string_view text() const { return {bytes, size}; }
  const Node* first() const { return this + 1; }
  // The next sibling, and so also the end of its own children.
  const Node* next() const { return this + 1 + (is_container() ? size : 0); }

  // Null if it is no object or has no such key. Of two equal keys the last counts.
  const Node* member(std::string_view key) const;
  // How many elements or members a container has.
  size_t count() const;
};

// Reads values one after another. Like Kettle's parser it also takes single quotes, keys and words without quotes,
// line breaks in strings and commas too many or too few. Users' files rely on that, and simdjson and the other
// libraries refuse them.
class Parser {
 public:
  // The text ended inside a value.
  struct Incomplete {};

  // `text` lies in a Buffer and is followed by a zero byte.
  void reset(std::string_view text);

  // Skips white space, and gives the next byte, which is 0 at the end.
  char peek();
  void skip_byte() { ++at_; }
  bool at_end() const { return at_ == end_; }
  // After peek() between two elements.
  bool starts_element_without_comma() const { return *at_ == '{' || *at_ == '[' || *at_ == '"'; }
  const char* position() const { return at_; }
  // From 1.
  uint32_t line() const { return line_; }

  // Valid until the next call. Throws Incomplete or BadDocument.
  const Node& value();
  // The same for an object's key, and skips its colon.
  const Node& key();
  [[noreturn]] void expected(std::string_view what) const;

 private:
  void restart();
  void read_value(size_t depth);
  void read_key();
  void read_container(Kind kind, size_t depth);
  void read_string();
  void read_escaped(const char* start, char quote);
  char32_t read_code_point();
  void read_word(bool is_key);
  void add(Kind kind, std::string_view text, bool is_copy = false);

  const char *at_ = nullptr, *end_ = nullptr;
  uint32_t line_ = 1;
  std::vector<Node> nodes_;
  size_t used_ = 0;
  std::vector<Buffer> copies_;  // Never moved once written to.
  size_t copied_ = 0;
  std::string scratch_;
};

// A copy of `text` that Parser::reset accepts. It stays in `buffer`.
std::string_view terminated(std::string_view text, Buffer& buffer);

}  // namespace samovar::json
