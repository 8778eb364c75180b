#include "server/api/routes.hpp"
#include "server/schedule/definition.hpp"

namespace samovar::server {
namespace {

Response save(Call& call) {
  call.services.spark.require_for(call.input);
  call.services.schedules.save(call.input);
  return json_reply(call.services.schedules.definition(call.text("name")));
}

Response remove(Call& call) {
  call.services.schedules.remove(call.text("name"));
  return json_reply(Json::object());
}

Response fire(Call& call) {
  Services& services = call.services;
  Order order = services.scheduler.order_of(services.schedules.definition(call.text("name")));
  order.account = call.caller.name;
  return json_reply(services.history.run(services.queue.accept(order)), 202);
}

Response export_all(Call& call) {
  return {200, "application/json", call.services.schedules.exported(), {attachment_header("schedules.json")}};
}

Response load(Call& call) {
  call.services.schedules.load(call.input, member_or(call.input, "replace", false));
  return json_reply(call.services.schedules.list());
}

}  // namespace

Routes schedule_routes() {
  const Member name{"name*", "string", "The schedule."};
  return {
      {"GET",
       "/api/v1/schedules",
       Role::Viewer,
       "Lists the schedules, with their next times and last runs.",
       {},
       [](Call& call) { return json_reply(call.services.schedules.list()); }},
      {"PUT", "/api/v1/schedules/{name}", Role::Editor, "Adds or replaces a schedule.", schedule_members(), save},
      {"DELETE", "/api/v1/schedules/{name}", Role::Editor, "Removes a schedule.", {name}, remove},
      {"POST", "/api/v1/schedules/{name}/run", Role::Operator, "Fires it now.", {name}, fire},
      {"GET", "/api/v1/schedule-file", Role::Viewer, "All schedules as a text for version control.", {}, export_all},
      {"PUT",
       "/api/v1/schedule-file",
       Role::Editor,
       "Loads such a text: all of it, or nothing.",
       {{"format_version*", "integer", "1."},
        {"schedules*", "array", "The schedules."},
        {"replace", "boolean", "Removes those that it does not have."}},
       load},
      {"GET",
       "/api/v1/cron",
       Role::Viewer,
       "The next times of a cron expression.",
       {{"cron*", "string", "The expression."},
        {"zone", "string", "Its time zone."},
        {"after", "integer", "Milliseconds since 1970. The default is now."}},
       [](Call& call) {
         return json_reply(coming_times(call.input, next_firing(call.input, member_or(call.input, "after", now()))));
       }},
  };
}

}  // namespace samovar::server
