#include <charconv>

#include "base/charset.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "document/variables.hpp"

namespace samovar {
namespace {

constexpr std::string_view blanks = " \t\f";

void skip(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

char16_t take_escaped(std::string_view& text) {
  const char c = text.front();
  text.remove_prefix(1);
  if (const size_t control = std::string_view("tnrf").find(c); control != std::string_view::npos) {
    return u"\t\n\r\f"[control];
  }
  if (c != 'u') return static_cast<unsigned char>(c);
  uint16_t unit = 0;
  if (text.size() < 4 || std::from_chars(text.data(), text.data() + 4, unit, 16).ptr != text.data() + 4) {
    throw invalid("\\u must be followed by four hex digits; write a backslash as \\\\");
  }
  text.remove_prefix(4);
  return unit;
}

// Up to one of `stops` that is not escaped. The file is Latin-1, and escapes are UTF-16 units.
std::string take_word(std::string_view& text, std::string_view stops) {
  std::u16string units;
  while (!text.empty() && stops.find(text.front()) == std::string_view::npos) {
    const char c = text.front();
    text.remove_prefix(1);
    if (c != '\\') {
      units += static_cast<unsigned char>(c);
    } else if (text.starts_with('\r') || text.starts_with('\n')) {
      text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
      skip(text, blanks);
    } else if (!text.empty()) {
      units += take_escaped(text);
    }
  }
  return transcode({reinterpret_cast<const char*>(units.data()), 2 * units.size()}, "UTF16_PlatformEndian", "UTF-8");
}

}  // namespace

NamedValues parse_properties(std::string_view bytes) {
  NamedValues entries;
  std::string_view text = bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  for (skip(text, " \t\f\r\n"); !text.empty(); skip(text, " \t\f\r\n")) {
    if (text.front() == '#' || text.front() == '!') {
      text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
      continue;
    }
    try {
      std::string name = take_word(text, "=: \t\f\r\n");
      skip(text, blanks);
      if (text.starts_with('=') || text.starts_with(':')) text.remove_prefix(1);
      skip(text, blanks);
      entries.emplace_back(std::move(name), take_word(text, "\r\n"));
    } catch (Error& error) {
      error.at({.line = split(bytes.substr(0, bytes.size() - text.size()), "\n").size()});
      throw;
    }
  }
  return entries;
}

}  // namespace samovar
