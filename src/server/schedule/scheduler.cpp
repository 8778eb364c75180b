#include "server/schedule/scheduler.hpp"

#include <glob.h>

#include "server/http/message.hpp"
#include "server/operator_limits.hpp"
#include "server/schedule/definition.hpp"

namespace samovar::server {
namespace {

namespace fs = std::filesystem;

// A firing that is later than this was missed.
constexpr int64_t tolerance = 2000, watch_interval = 2000;
constexpr int most_owed = 1000;

Order bare_order(const Json& schedule, const Workspace& workspace) {
  const Members own = {{"mail"}, {"webhook"}, {"replaces_start"}};
  return {.document = workspace.root() / text_member(schedule, "document"),
          .parameters = member_or(schedule, "parameters", Json::object()),
          .options = picked(schedule, run_option_members() + own),
          .schedule = schedule["name"]};
}

// The size and time of each file that matches.
std::map<std::string, std::string> stamps_of(const std::string& pattern, const Workspace& workspace) {
  std::string folder;
  for (const char c : workspace.root().native())
    folder += std::string_view("*?[\\").find(c) == std::string::npos ? std::string{c} : std::string{'\\', c};
  glob_t found{};
  glob((fs::path(folder) / pattern).c_str(), 0, nullptr, &found);
  const std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  std::map<std::string, std::string> stamps;
  for (const std::string& path : paths) {
    std::error_code no_file;
    const uintmax_t size = fs::file_size(path, no_file);
    if (!no_file)
      stamps[path] = fmt::format("{} {}", size, fs::last_write_time(path, no_file).time_since_epoch().count());
  }
  return stamps;
}

}  // namespace

Order Scheduler::order_of(const Json& schedule) const {
  Order order = bare_order(schedule, workspace_);
  order.document = workspace_.resolve_document(schedule["document"]);
  if (schedule.contains("table_file"))
    order.table = workers_.ask(
        {{"action", "table"}, {"document", order.document}, {"file", workspace_.resolve_data(schedule["table_file"])}});
  return order;
}

bool Scheduler::is_busy(const Json& schedule) const {
  return text_member(schedule, "overlap") != "allow" &&
         !store_
              .one(
                  "SELECT 1 FROM runs INDEXED BY runs_by_status WHERE status IN ('queued', 'running') AND schedule = ? "
                  "LIMIT 1",
                  {schedule["name"]})
              .is_null();
}

void Scheduler::fire(const Json& schedule, const std::string& file, const std::function<void()>& note_firing) {
  try {
    Order order = order_of(schedule);
    if (!file.empty()) {
      const std::string parameter = member_or(schedule, "file_parameter", std::string("FILE"));
      // Whoever can drop a file must not get a shell by its name.
      require_plain_value(parameter, workspace_.relative(workspace_.resolve_data(file)), workspace_);
      order.parameters[parameter] = file;
    }
    store_.transaction(Store::Commit::Synced, [&] {
      note_firing();
      queue_.accept(order);
    });
  } catch (const std::exception& error) {
    store_.transaction(Store::Commit::Synced, [&] {
      note_firing();
      queue_.record(bare_order(schedule, workspace_), "failed",
                    file.empty() ? error.what() : fmt::format("{}: {}", shown(file), error.what()));
    });
  }
}

void Scheduler::follow_clock(const Json& row) {
  const Json& schedule = row["definition"];
  const int64_t time = now();
  std::optional<int64_t> due = row["due"].get<int64_t>();
  int missed = 0, punctual = 0;
  for (; due && *due <= time; due = next_firing(schedule, missed < most_owed ? *due : time))
    ++(time - *due > tolerance ? missed : punctual);
  if (missed + punctual == 0) return;
  const std::string rule = member_or(schedule, "missed", std::string("once"));
  store_.transaction(Store::Commit::Synced, [&] {
    if (store_
            .one("UPDATE schedules SET due = ? WHERE name = ? AND due = ? RETURNING 1",
                 {due ? Json(*due) : Json(), row["name"], row["due"]})
            .is_null())
      return;
    const auto skip = [&](const char* reason) { queue_.record(bare_order(schedule, workspace_), "skipped", reason); };
    if (rule == "skip" && missed > 0) skip("the server was down at its time");
    int owed = rule == "all" ? missed + punctual : rule == "once" || punctual > 0 ? 1 : 0;
    if (owed > 0 && missed == 0 && is_busy(schedule) &&
        (text_member(schedule, "overlap") != "wait" || row["owed"] > 0)) {
      skip("the run before it had not ended");
      owed = 0;
    }
    store_.run("UPDATE schedules SET owed = min(owed + ?, ?) WHERE name = ?", {owed, most_owed, row["name"]});
  });
}

void Scheduler::pay_debt(const Json& schedule) {
  if (is_busy(schedule)) return;
  fire(schedule, "",
       [&] { store_.run("UPDATE schedules SET owed = max(owed - 1, 0) WHERE name = ?", {schedule["name"]}); });
}

void Scheduler::watch_files(const Json& schedule) {
  const std::string name = schedule["name"];
  const auto before = std::exchange(stamps_[name], stamps_of(schedule["file"], workspace_));
  auto fresh = stamps_[name];
  for (const Json& seen : store_.all("SELECT path, stamp FROM seen_files WHERE schedule = ?", {name})) {
    const auto found = fresh.find(seen["path"]);
    std::error_code ignored;
    if (found != fresh.end() && found->second == text_member(seen, "stamp")) fresh.erase(found);
    // A share that is not mounted just now has not lost its files.
    const fs::path path = text_member(seen, "path");
    if (!stamps_[name].contains(path) && fs::exists(path.parent_path(), ignored)) {
      store_.run("DELETE FROM seen_files WHERE schedule = ? AND path = ?", {name, seen["path"]});
    }
  }
  for (const auto& file : fresh) {
    // One that changed since the last look is still being written.
    if (const auto earlier = before.find(file.first); earlier == before.end() || earlier->second != file.second)
      continue;
    if (is_busy(schedule)) return;
    fire(schedule, file.first,
         [&] { store_.run("REPLACE INTO seen_files VALUES (?, ?, ?)", {name, file.first, file.second}); });
  }
}

void Scheduler::tick() {
  for (const Json& row : store_.all("SELECT * FROM schedules WHERE due <= ?", {now()})) follow_clock(row);
  for (const Json& row : store_.all("SELECT definition FROM schedules WHERE owed > 0")) pay_debt(row["definition"]);
  if (std::abs(now() - watched_) < watch_interval) return;
  for (const Json& row : store_.all("SELECT definition FROM schedules WHERE definition ->> 'file' IS NOT NULL AND "
                                    "definition ->> 'paused' IS NOT TRUE")) {
    watch_files(row["definition"]);
  }
  watched_ = now();
}

void Scheduler::note_end(const Json& run) {
  if (run["status"] == "skipped") return;
  store_.run(
      "UPDATE schedules SET owed = min(owed + 1, ?3) WHERE definition ->> 'after' = ?1 AND definition ->> 'paused' IS "
      "NOT TRUE "
      "AND coalesce(definition ->> 'after_status', 'succeeded') IN (?2, 'any')",
      {run["document"], run["status"] == "interrupted" ? Json("failed") : run["status"], most_owed});
}

}  // namespace samovar::server
