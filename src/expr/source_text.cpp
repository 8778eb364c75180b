#include "expr/source_text.hpp"

#include <algorithm>
#include <charconv>

#include "base/strings.hpp"
#include "data/digits.hpp"
#include "expr/functions/utf16.hpp"

namespace samovar {

SourceText::Nesting::Nesting(SourceText& source) : source_(source) {
  constexpr size_t deepest = 500;
  if (source.depth_ == deepest)
    throw source.located(invalid("it is nested deeper than the limit of {}", deepest), source.position_);
  ++source.depth_;
}

SourceText::SourceText(std::string_view text, Comments comments) : text_(text), comments_(comments) {
  advance(sees("\uFEFF") ? 3 : 0);
}

std::string_view SourceText::advance(size_t size) {
  const std::string_view taken = rest().substr(0, size);
  position_ += taken.size();
  while (!at_end()) {
    if (static_cast<uint8_t>(text_[position_]) <= ' ') {
      ++position_;
    } else if (sees(comments_ == Comments::Slashes ? "//" : "--")) {
      position_ = std::min(text_.find_first_of("\r\n", position_), text_.size());
    } else if (comments_ == Comments::Slashes && sees("/*")) {
      const size_t end = text_.find("*/", position_ + 2);
      if (end == std::string_view::npos) throw located(invalid("a comment is not closed"), position_);
      position_ = end + 2;
    } else {
      break;
    }
  }
  return taken;
}

bool SourceText::take(std::string_view symbol) { return sees(symbol) && !advance(symbol.size()).empty(); }

void SourceText::expect(std::string_view symbol) {
  if (!take(symbol)) throw expected(shown(symbol));
}

std::string_view SourceText::word_at_start(std::string_view text) {
  const auto end =
      std::ranges::find_if_not(text, [](uint8_t c) { return c >= 0x80 || c == '_' || std::isalnum(c) != 0; });
  return text.empty() || is_digit(text.front()) ? std::string_view() : std::string_view(text.begin(), end);
}

bool SourceText::take_word(std::string_view wanted) { return word() == wanted && take(wanted); }

std::string SourceText::expect_word() {
  if (word().empty()) throw expected("a name");
  return std::string(advance(word().size()));
}

std::string_view SourceText::number() const {
  const std::string_view text = rest();
  const auto digits_from = [&](size_t at) { return std::min(text.find_first_not_of("0123456789", at), text.size()); };
  const auto is_at = [&](size_t at, std::string_view set) {
    return at < text.size() && set.find(text[at]) != set.npos;
  };
  size_t end = digits_from(0);
  if (is_at(end, ".") && digits_from(end + 1) > end + 1) end = digits_from(end + 1);
  const size_t exponent = end + (is_at(end + 1, "+-") ? 2 : 1);
  if (end > 0 && is_at(end, "eE") && is_at(exponent, "0123456789")) end = digits_from(exponent);
  return text.substr(0, end);
}

std::string SourceText::take_quoted() {
  std::string_view text = rest().substr(1);
  const char quote = rest().front();
  std::u16string units;
  const auto take_code = [&](size_t most_digits, int base) {
    unsigned code = 0;
    const char* end = std::from_chars(text.data(), text.data() + std::min(most_digits, text.size()), code, base).ptr;
    if (base == 16 && end != text.data() + most_digits) throw located(invalid("\\u needs four hex digits"), position_);
    text.remove_prefix(end - text.data());
    units += static_cast<char16_t>(code);
  };
  while (true) {
    const size_t plain = text.find_first_of(std::string{quote, '\\', '\n'});
    if (plain == text.npos || text[plain] == '\n' || text.substr(plain) == "\\")
      throw located(invalid("a quote is not closed"), position_);
    units += fn::to_utf16(text.substr(0, plain));
    const bool is_end = text[plain] == quote;
    text.remove_prefix(plain + 1);
    if (is_end) break;
    if (const size_t letter = std::string_view("ntbrf\\'\"").find(text.front()); letter != text.npos) {
      units += u"\n\t\b\r\f\\'\""[letter];
      text.remove_prefix(1);
    } else if (text.front() == 'u') {
      text.remove_prefix(1);
      take_code(4, 16);
    } else if (text.front() >= '0' && text.front() <= '7') {
      take_code(text.front() <= '3' ? 3 : 2, 8);
    } else {
      throw located(invalid("a \\ in quotes starts no escape; write \\\\ for that character"), position_);
    }
  }
  advance(rest().size() - text.size());
  std::string value;
  fn::append_utf16(value, units);
  return value;
}

std::string SourceText::describe(size_t position) const {
  const std::string_view before = text_.substr(0, position);
  return fmt::format("line {}, column {}", std::ranges::count(before, '\n') + 1,
                     fn::utf16_length(before.substr(before.rfind('\n') + 1)) + 1);
}

Error SourceText::located(Error error, size_t position) const {
  error.message = fmt::format("{}: {}", describe(position), error.message);
  return error;
}

Error SourceText::expected(std::string_view what) const {
  const std::string found =
      at_end() ? "the end" : shown(rest().substr(0, std::max({word().size(), number().size(), size_t{1}})));
  return located(invalid("expected {}, but found {}", what, found), position_);
}

}  // namespace samovar
