#include "server/schedule/schedules.hpp"

#include <set>

#include "server/document_json.hpp"
#include "server/http/message.hpp"
#include "server/schedule/definition.hpp"

namespace samovar::server {
namespace {

constexpr int format_version = 1;

}  // namespace

Json coming_times(const Json& schedule, std::optional<int64_t> first) {
  constexpr size_t count = 5;
  Json times = Json::array();
  for (auto time = first; time && times.size() < count; time = next_firing(schedule, *time)) times.push_back(*time);
  return times;
}

Json Schedules::list() const {
  Json all = Json::array();
  for (const Json& row : store_.all("SELECT * FROM schedules ORDER BY name")) {
    const Json last = History(store_).runs({{"schedule", row["name"]}, {"limit", 1}});
    const auto due = row["due"].is_null() ? std::nullopt : std::optional(row["due"].get<int64_t>());
    all.push_back({{"schedule", row["definition"]},
                   {"next", coming_times(row["definition"], due)},
                   {"last", last.empty() ? Json() : last[0]}});
  }
  return all;
}

Json Schedules::definition(const std::string& name) const {
  const Json row = store_.one("SELECT definition FROM schedules WHERE name = ?", {name});
  if (row.is_null()) throw Refusal(404, fmt::format("there is no schedule {}", shown(name)));
  return row["definition"];
}

void Schedules::refuse_circle(const Json& schedule) const {
  if (!schedule.contains("after")) return;
  const Json others = store_.all("SELECT definition FROM schedules WHERE name != ?", {schedule["name"]});
  std::set<std::string> started{schedule["document"].get<std::string>()};
  for (size_t known = 0; std::exchange(known, started.size()) != started.size();) {
    for (const Json& other : others) {
      if (started.contains(text_member(other["definition"], "after")))
        started.insert(text_member(other["definition"], "document"));
    }
  }
  if (started.contains(schedule["after"])) throw invalid("its runs would start each other without end");
}

void Schedules::save(Json schedule) {
  check_schedule(schedule, workspace_);
  for (const char* path : {"document", "after"}) {
    if (schedule.contains(path)) schedule[path] = workspace_.relative(workspace_.resolve(schedule[path]));
  }
  const auto document = queue_.document(workspace_.resolve(schedule["document"]));
  if (schedule.contains("parameters"))
    schedule["parameters"] = sealed_parameters(schedule["parameters"], document->root, secrets_);
  // The address of a webhook is its password.
  if (schedule.contains("webhook")) schedule["webhook"] = secrets_.seal(schedule["webhook"], true);
  secrets_.unseal(json_text(schedule));
  store_.transaction(Store::Commit::Synced, [&] {
    refuse_circle(schedule);
    const Json old = store_.one("SELECT * FROM schedules WHERE name = ?", {schedule["name"]});
    const Members timing = {{"cron"}, {"zone"}, {"every"}, {"paused"}};
    const auto next = member_or(schedule, "paused", false) ? std::nullopt : next_firing(schedule, now());
    const bool keeps_time = !old.is_null() && picked(old["definition"], timing) == picked(schedule, timing);
    store_.run(
        "INSERT INTO schedules (name, definition, due) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET definition = ?2, "
        "due = ?3, owed = owed * ?4",
        {schedule["name"], schedule,
         keeps_time ? old["due"]
         : next     ? Json(*next)
                    : Json(),
         keeps_time});
  });
}

void Schedules::remove(const std::string& name) {
  store_.transaction(Store::Commit::Synced, [&] {
    definition(name);
    store_.run("DELETE FROM schedules WHERE name = ?", {name});
  });
}

std::string Schedules::exported() const {
  Json file = {{"format_version", format_version}, {"schedules", Json::array()}};
  for (const Json& row : store_.all("SELECT definition FROM schedules ORDER BY name"))
    file["schedules"].push_back(row["definition"]);
  return json_text(file, 2) + '\n';
}

void Schedules::load(const Json& file, bool replaces) {
  if (file.at("format_version") != format_version) throw invalid("the schedules are of a later Samovar");
  store_.transaction(Store::Commit::Synced, [&] {
    Json names = Json::array();
    for (const Json& schedule : file.at("schedules")) names.push_back(member_or(schedule, "name", Json("")));
    if (replaces) store_.run("DELETE FROM schedules WHERE name NOT IN (SELECT value FROM json_each(?))", {names});
    for (const Json& schedule : file["schedules"]) {
      try {
        save(schedule);
      } catch (const std::exception& error) {
        throw invalid("schedule {}: {}", json_text(member_or(schedule, "name", Json(""))), error.what());
      }
    }
  });
}

}  // namespace samovar::server
