#include "base/json.hpp"

#include "base/error.hpp"

namespace samovar {

Json parse_json(std::string_view text) {
  // The parser itself has no limit, and copying a value recurses.
  constexpr int deepest = 1100;
  int depth = 0;
  bool is_quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > deepest)
      throw invalid("the JSON is nested deeper than the limit of {}", deepest);
  }
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    throw invalid("the text is not JSON, at byte {}", error.byte);
  } catch (const Json::out_of_range&) {
    throw invalid("a number in the JSON is too large");
  }
}

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string text_member(const Json& object, const char* name) { return member_or(object, name, std::string()); }

}  // namespace samovar
