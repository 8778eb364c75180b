#include "server/api/routes.hpp"

#include <fcntl.h>

#include "base/local_file.hpp"
#include "base/strings.hpp"

namespace samovar::server {
namespace {

Json operation_of(const Route& route) {
  const auto json_content = [](Json schema) { return Json{{"application/json", {{"schema", std::move(schema)}}}}; };
  Json operation = {{"summary", route.summary}, {"x-role", role_name(route.role)}, {"parameters", Json::array()}};
  operation["responses"]["2XX"] = {{"description", "It was done."}};
  operation["responses"]["default"] = {
      {"description", "It was refused."},
      {"content", json_content({{"type", "object"}, {"properties", {{"error", {{"type", "string"}}}}}})}};
  if (route.role == Role::Nobody) operation["security"] = Json::array();
  const bool has_json_body =
      route.method != "GET" && route.method != "DELETE" && (route.traits & Route::ReadsBody) == 0;
  Json body = {{"type", "object"}};
  for (const Member& member : route.members) {
    const bool is_in_path = route.path.find("{" + member.key() + "}") != std::string::npos;
    if (is_in_path || !has_json_body) {
      Json parameter = {
          {"name", member.key()}, {"in", is_in_path ? "path" : "query"}, {"required", member.is_required()}};
      member.type == "object" ? parameter["content"] = json_content(member.schema())
                              : parameter["schema"] = member.schema();
      operation["parameters"].push_back(parameter);
    } else {
      body["properties"][member.key()] = member.schema();
      if (member.is_required()) body["required"].push_back(member.key());
    }
  }
  if (body.contains("properties")) operation["requestBody"]["content"] = json_content(body);
  if ((route.traits & Route::ReadsBody) != 0)
    operation["requestBody"]["content"]["application/octet-stream"] = Json::object();
  return operation;
}

}  // namespace

const Routes& all_routes() {
  static const Routes all = [] {
    Routes routes;
    for (const auto part : {account_routes, file_routes, design_routes, run_routes, schedule_routes, status_routes}) {
      std::ranges::move(part(), std::back_inserter(routes));
    }
    return routes;
  }();
  return all;
}

Json openapi_description() {
  Json description = {{"openapi", "3.1.0"}, {"info", {{"title", "Samovar"}, {"version", SAMOVAR_VERSION}}}};
  description["components"]["securitySchemes"] = {{"token", {{"type", "http"}, {"scheme", "bearer"}}},
                                                  {"password", {{"type", "http"}, {"scheme", "basic"}}}};
  description["security"] = Json::array({{{"token", Json::array()}}, {{"password", Json::array()}}});
  for (const Route& route : all_routes())
    description["paths"][std::string(route.path)][fold_case(route.method)] = operation_of(route);
  return description;
}

Response json_reply(const Json& value, int status) { return {status, "application/json", json_text(value)}; }

Response file_reply(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path))
    throw Refusal(404, fmt::format("there is no file {}", shown(path.filename().native())));
  const auto file = std::make_shared<LocalFile>(path, O_RDONLY, path.filename());
  return {.type = "application/octet-stream",
          .headers = {attachment_header(path.filename().native())},
          .stream = [file](const Response::Writer& write) {
            std::string piece(size_t{256} << 10, '\0');
            for (size_t size = 1; size > 0;) {
              size = file->read(piece.data(), piece.size());
              if (!write({piece.data(), size})) return;
            }
          }};
}

}  // namespace samovar::server
