#include "server/history.hpp"

#include <fmt/core.h>

#include "server/http/message.hpp"

namespace samovar::server {
namespace {

constexpr std::string_view summary =
    "id, uuid, document, name, kind, status, sweep, position, attempt, next_attempt, schedule, account, queued, "
    "started, "
    "ended, row_count, error, parameters";

}  // namespace

bool has_ended(const Json& run) { return !run.at("ended").is_null(); }

Json History::run(int64_t id) const {
  Json run = store_.one(fmt::format("SELECT {}, report FROM runs WHERE id = ?", summary), {id});
  if (run.is_null()) throw Refusal(404, fmt::format("there is no run {}", id));
  if (run["kind"] == "sweep") run["counts"] = sweep_counts(id);
  return run;
}

Json History::runs(const Json& filter) const {
  constexpr int64_t usual_limit = 100, most = 10'000;
  const auto given = [&](const char* name) { return member_or(filter, name, Json()); };
  std::string condition = filter.contains("sweep") ? "sweep = ?4 AND next_attempt IS NULL" : "sweep IS NULL";
  if (filter.contains("document")) condition += " AND document = ?1";
  if (filter.contains("status")) condition += " AND status = ?2";
  if (filter.contains("schedule")) condition += " AND schedule = ?3";
  // Without statistics, SQLite takes `sweep IS NULL` for a narrow condition.
  std::string_view index = "sweep";
  for (const char* narrower : {"status", "document", "schedule", "sweep"})
    index = filter.contains(narrower) ? narrower : index;
  return store_.all(
      fmt::format("SELECT {} FROM runs INDEXED BY runs_by_{} WHERE {} AND id < ?5 ORDER BY id DESC LIMIT ?6", summary,
                  index, condition),
      {given("document"), given("status"), given("schedule"), given("sweep"), member_or(filter, "before", INT64_MAX),
       std::clamp<int64_t>(member_or(filter, "limit", usual_limit), 1, most)});
}

Json History::log(int64_t id, int64_t from) const {
  Json lines = Json::array();
  for (Json& piece : store_.all("SELECT first_line, lines FROM log_pieces WHERE run = ?1 AND first_line >= "
                                "(SELECT max(first_line) FROM log_pieces WHERE run = ?1 AND first_line <= ?2) "
                                "ORDER BY first_line LIMIT 20",
                                {id, from})) {
    int64_t number = piece["first_line"];
    for (Json& line : piece["lines"]) {
      if (number++ >= from) lines.push_back(std::move(line));
    }
  }
  return lines;
}

Json History::entry_events(int64_t id, int64_t from) const {
  Json events = store_.all("SELECT entry FROM entries WHERE run = ? AND number >= ? ORDER BY number", {id, from});
  for (Json& event : events) event = Json(event["entry"]);
  return events;
}

Json History::sweep_counts(int64_t id) const {
  Json counts = Json::object();
  for (const Json& row :
       store_.all("SELECT status, count(*) AS n FROM runs WHERE sweep = ? AND next_attempt IS NULL GROUP BY 1", {id})) {
    counts[text_member(row, "status")] = row["n"];
  }
  return counts;
}

bool History::forget_before(int64_t time) {
  store_.run("DELETE FROM tokens WHERE expires < ?", {now()});
  const Json audited =
      store_.all("DELETE FROM audit WHERE id IN (SELECT id FROM audit WHERE time < ? LIMIT 500) RETURNING id", {time});
  const Json runs = store_.all(
      "DELETE FROM runs WHERE id IN (SELECT id FROM runs INDEXED BY runs_by_end WHERE sweep IS NULL AND ended < ? "
      "LIMIT 200) RETURNING id",
      {time});
  return !audited.empty() || !runs.empty();
}

}  // namespace samovar::server
