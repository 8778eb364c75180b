#include "runner/json_text.hpp"

#include "base/secrets.hpp"
#include "base/strings.hpp"

namespace samovar {

JsonObject& JsonObject::raw(std::string_view name, std::string_view json) {
  if (!members_.empty()) members_ += ", ";
  append_json_string(members_, name);
  members_.append(": ").append(json);
  return *this;
}

JsonObject& JsonObject::text(std::string_view name, std::string_view value) {
  std::string json;
  append_json_string(json, value);
  return raw(name, json);
}

JsonObject& JsonObject::texts(std::string_view name, const std::vector<std::string>& values) {
  std::string list;
  for (const std::string& value : values) append_json_string(list += list.empty() ? "" : ", ", value);
  return raw(name, "[" + list + "]");
}

JsonObject problem_json(const Error& problem) {
  JsonObject json;
  json.text("kind", kind_name(problem.kind))
      .text("where", problem.place.step)
      .text("message", safe_message(problem.message, true));
  if (!problem.place.document.empty()) json.text("document", problem.place.document);
  if (problem.place.line > 0) json.plain("line", problem.place.line);
  if (!problem.place.option.empty()) json.text("option", problem.place.option);
  return json;
}

}  // namespace samovar
