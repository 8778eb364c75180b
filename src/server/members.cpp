#include "server/members.hpp"

#include "base/error.hpp"
#include "base/strings.hpp"

namespace samovar::server {
namespace {

bool is_choice(const Member& member) { return member.type.find('|') != std::string::npos; }

bool fits(const Json& value, const Member& member) {
  if (is_choice(member))
    return value.is_string() && std::ranges::count(split(member.type, "|"), value.get<std::string>()) > 0;
  return member.type == "integer" ? value.is_number_integer() : member.type == value.type_name();
}

}  // namespace

Json Member::schema() const {
  Json schema = {{"type", is_choice(*this) ? "string" : type}, {"description", description}};
  if (is_choice(*this)) schema["enum"] = split(type, "|");
  return schema;
}

Json Member::from_text(const std::string& text) const {
  if (const std::optional<int64_t> number = parse_integer(text); number && type == "integer") return *number;
  if (type == "boolean" && (text == "true" || text == "false")) return text == "true";
  return type == "object" && text.starts_with('{') ? parse_json(text) : Json(text);
}

Members operator+(Members first, const Members& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void check_members(const Json& object, const Members& members) {
  if (!object.is_object()) throw invalid("a JSON object is needed");
  std::vector<std::string> keys;
  for (const Member& member : members) keys.push_back(member.key());
  for (const auto& [key, value] : object.items()) {
    const auto known = std::ranges::find(keys, key);
    if (known == keys.end()) throw invalid("{} is not known here.{}", shown(key), suggestion(key, keys));
    const Member& member = members[known - keys.begin()];
    if (!fits(value, member)) throw invalid("\"{}\" must be: {}", key, replace_all(member.type, "|", ", "));
  }
  for (const Member& member : members) {
    if (member.is_required() && !object.contains(member.key())) throw invalid("\"{}\" is missing", member.key());
  }
}

Json picked(const Json& object, const Members& members) {
  Json result = Json::object();
  for (const Member& member : members) {
    if (object.contains(member.key())) result[member.key()] = object[member.key()];
  }
  return result;
}

}  // namespace samovar::server
