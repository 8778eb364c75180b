#pragma once

#include <nlohmann/json.hpp>

// Messages and settings as JSON. The header is heavy, so other headers take json_fwd.hpp.
namespace samovar {

using Json = nlohmann::json;

// Throws Error for a text that is no JSON, or is nested too deeply to handle safely. It never quotes the text.
Json parse_json(std::string_view text);
// Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& value, int indent = -1);

// A member of an object, or `fallback` if it is absent or null.
template <class T>
T member_or(const Json& object, const char* name, T fallback) {
  const auto found = object.find(name);
  return found == object.end() || found->is_null() ? std::move(fallback) : found->get<T>();
}
std::string text_member(const Json& object, const char* name);

}  // namespace samovar
