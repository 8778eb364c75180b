#include "base/strings.hpp"
#include "server/api/routes.hpp"

namespace samovar::server {
namespace {

Response health(Call& call) {
  call.services.store.run("SELECT 1 FROM schedules LIMIT 1");
  return {200, "text/plain", "ok\n"};
}

std::string label(const std::string& value) {
  return replace_all(replace_all(replace_all(value, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
}

Response metrics(Call& call) {
  Services& services = call.services;
  std::string text;
  const auto describe = [&](const char* name, const char* type, const char* help) {
    text += fmt::format("# HELP samovar_{0} {1}\n# TYPE samovar_{0} {2}\n", name, help, type);
  };
  describe("start_time_seconds", "gauge", "When the server started.");
  text += fmt::format("samovar_start_time_seconds {}\n", services.start_time / 1000);
  describe("concurrency", "gauge", "The most runs at once.");
  text += fmt::format("samovar_concurrency {}\n", services.settings.concurrency);
  describe("runs", "gauge", "Runs that have not ended.");
  for (const char* status : {"queued", "running"}) {
    const int64_t count =
        services.store.one("SELECT count(*) AS n FROM runs WHERE status = ? AND kind != 'sweep'", {status})["n"];
    text += fmt::format("samovar_runs{{status=\"{}\"}} {}\n", status, count);
  }
  describe("runs_ended_total", "counter", "Runs that ended since the server started.");
  auto ended = services.dispatcher.ended_counts();
  for (const char* status : {"succeeded", "failed", "stopped"})
    text += fmt::format("samovar_runs_ended_total{{status=\"{}\"}} {}\n", status, ended[status]);
  describe("schedule_last_success_seconds", "gauge", "When a run of the schedule last succeeded.");
  for (const Json& row : services.store.all(
           "SELECT name, (SELECT ended FROM runs INDEXED BY runs_by_schedule WHERE schedule = schedules.name "
           "AND status = 'succeeded' AND sweep IS NULL ORDER BY id DESC LIMIT 1) AS ended FROM schedules")) {
    text += fmt::format("samovar_schedule_last_success_seconds{{schedule=\"{}\"}} {}\n", label(row["name"]),
                        member_or(row, "ended", int64_t{0}) / 1000);
  }
  return {200, "text/plain; version=0.0.4; charset=utf-8", text};
}

}  // namespace

Routes status_routes() {
  return {
      {"GET", "/healthz", Role::Nobody, "Whether the server and its database answer.", {}, health},
      {"GET", "/metrics", Role::Viewer, "Figures for Prometheus.", {}, metrics},
      {"GET",
       "/api/v1/openapi.json",
       Role::Viewer,
       "This description.",
       {},
       [](Call& /*call*/) { return json_reply(openapi_description()); }},
  };
}

}  // namespace samovar::server
