#include "server/notices.hpp"

#include "base/error.hpp"
#include "server/history.hpp"

namespace samovar::server {

void add_notices(Store& store, const Json& run) {
  if (run["status"] != "failed" && run["status"] != "interrupted") return;
  for (const char* way : {"mail", "webhook"}) {
    if (!run["options"].contains(way)) continue;
    store.run("REPLACE INTO notices (run, way, address, due) VALUES (?, ?, ?, 0)",
              {run["id"], way, run["options"][way]});
  }
}

void send_notices(Store& store, Workers& workers, const Secrets& secrets) {
  constexpr int most_attempts = 8;
  constexpr int64_t first_delay = 30'000;
  for (const Json& notice : store.all("SELECT * FROM notices WHERE due <= ? LIMIT 10", {now()})) {
    const std::string way = notice["way"];
    const int attempts = notice["attempts"];
    try {
      Json run = History(store).run(notice["run"]);
      run.erase("report");
      run.erase("parameters");
      workers.ask({{"action", way}, {"address", secrets.unseal(notice["address"])}, {"run", run}});
    } catch (const std::exception& error) {
      const Json line = {now(), "error", "Samovar",
                         fmt::format("The {} about this run was not sent: {}", way, error.what())};
      store.run(
          "INSERT INTO log_pieces SELECT ?1, coalesce(max(first_line + json_array_length(lines)), 0), ?2 FROM "
          "log_pieces WHERE run = ?1",
          {notice["run"], Json::array({line})});
      store.run("UPDATE notices SET attempts = attempts + 1, due = ? WHERE run = ? AND way = ?",
                {now() + (first_delay << attempts), notice["run"], way});
      if (attempts + 1 < most_attempts) continue;
    }
    store.run("DELETE FROM notices WHERE run = ? AND way = ?", {notice["run"], way});
  }
}

}  // namespace samovar::server
