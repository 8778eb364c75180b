#include "formats/json/as_xml.hpp"

#include <array>

#include "base/strings.hpp"
#include "formats/json/parser.hpp"
#include "formats/text_decoder.hpp"
#include "formats/utf8_check.hpp"
#include "formats/xml/escaping.hpp"

namespace samovar::json {
namespace {

constexpr size_t piece_size = size_t{128} << 10, longest_token = size_t{256} << 20;

std::string element_name(std::string_view key, bool has_underscores_for_blanks) {
  std::string name;
  while (!key.empty()) {
    const char32_t code = take_code_point(key);
    if (code == ' ' && has_underscores_for_blanks) {
      name += '_';
    } else if (code != ':' && xml::fits_name(code, name.empty())) {
      append_utf8(name, code);
    } else {
      name += fmt::format("_x{:04x}", static_cast<uint32_t>(code));
    }
  }
  return name.empty() ? "UNNAMED" : name;
}

}  // namespace

// The parser on a window of the file, which moves on when a token reaches its end.
class XmlEvents::Tokens {
 public:
  Tokens(const DocumentFile& file, const std::string& charset) : file_(file), text_(file.bytes, file.name, charset) {
    refill({});
  }

  // 0 at the end.
  char peek() {
    while (parser_.peek() == 0 && parser_.at_end() && !has_ended_) refill({});
    return parser_.peek();
  }
  void skip() { parser_.skip_byte(); }
  // Skips commas, and then `closer` if that comes.
  bool closes(char closer) {
    while (peek() == ',') skip();
    if (parser_.at_end() && closer != 0) throw BadDocument{line(), "the JSON ends too early"};
    const bool is_there = closer == 0 ? parser_.at_end() : peek() == closer;
    if (is_there && closer != 0) skip();
    return is_there;
  }
  uint64_t line() const { return lines_before_ + parser_.line(); }

  // Valid until the next call.
  const Node& next(const Node& (Parser::*read)()) {
    for (peek();;) {
      const std::string_view rest(parser_.position(), window_.data() + window_.size() - parser_.position());
      const uint64_t start = line();
      try {
        const Node& node = (parser_.*read)();
        if (parser_.at_end() && !has_ended_) throw Parser::Incomplete();
        if (valid_utf8_size(node.text()) < node.size)
          throw BadDocument{node.line, "the text does not fit the file's encoding"};
        return node;
      } catch (const Parser::Incomplete&) {
        if (has_ended_) throw BadDocument{start, "the JSON ends too early"};
        if (rest.size() > longest_token)
          throw BadDocument{start, fmt::format("a value is longer than {} MiB", longest_token >> 20)};
        refill(rest);
        lines_before_ = start - 1;
      } catch (BadDocument& fault) {
        fault.line += lines_before_;
        throw;
      }
    }
  }

 private:
  void refill(std::string_view rest) {
    file_.throw_if_cancelled();
    const size_t wanted = (2 * rest.size()) + piece_size;
    Buffer buffer(wanted + 1);
    size_t size = rest.copy(buffer.data(), rest.size());
    while (size < wanted && !has_ended_) {
      const size_t count = text_.read(buffer.data() + size, wanted - size);
      size += count;
      has_ended_ = count == 0;
    }
    buffer.data()[size] = 0;
    buffer_ = std::move(buffer);
    lines_before_ = line() - 1;
    parser_.reset(window_ = {buffer_.data(), size});
  }

  const DocumentFile& file_;
  TextDecoder text_;
  Buffer buffer_;
  std::string_view window_;
  Parser parser_;
  uint64_t lines_before_ = 0;
  bool has_ended_ = false;
};

void XmlEvents::member(Tokens& tokens, const std::string& name, size_t depth) {
  if (tokens.peek() != '[') return element(tokens, name, depth);
  for (tokens.skip(); !tokens.closes(']');) element(tokens, name, depth);
}

void XmlEvents::element(Tokens& tokens, const std::string& name, size_t depth) {
  const char first = tokens.peek();
  line_ = tokens.line();
  if (depth == max_nesting) throw nested_too_deeply(line_);
  std::array<const char*, 1> no_attributes{};
  handler_.start_element(name.c_str(), no_attributes.data());
  if (first == '[') {
    member(tokens, name, depth + 1);
  } else if (first == '{') {
    for (tokens.skip(); !tokens.closes('}');)
      member(tokens, element_name(tokens.next(&Parser::key).text(), names_.has_underscores_for_blanks), depth + 1);
  } else if (const Node& value = tokens.next(&Parser::value); value.kind != Kind::Null) {
    handler_.text(value.text());
  }
  handler_.end_element();
}

void XmlEvents::parse(const DocumentFile& file, const std::string& charset) {
  Tokens tokens(file, charset);
  std::array<const char*, 1> no_attributes{};
  if (!names_.root.empty()) handler_.start_element(names_.root.c_str(), no_attributes.data());
  while (!tokens.closes(0)) {
    if (tokens.peek() != '{' && tokens.peek() != '[')
      throw BadDocument{tokens.line(), "this is not JSON: expected { or ["};
    const std::string& name = tokens.peek() == '{' ? names_.object : names_.array;
    names_.wraps_array ? element(tokens, name, 0) : member(tokens, name, 0);
  }
  if (!names_.root.empty()) handler_.end_element();
}

}  // namespace samovar::json
