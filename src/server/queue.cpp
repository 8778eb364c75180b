#include "server/queue.hpp"

#include "server/document_json.hpp"
#include "server/http/message.hpp"

namespace samovar::server {
namespace {

constexpr int64_t most_waiting = 200'000, longest_retry_delay = int64_t{24} * 3'600'000;
constexpr size_t most_sweep_rows = 10'000;

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

std::shared_ptr<const XmlDocument> Queue::document(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) {
    throw Refusal(404, fmt::format("there is no document {}", shown(workspace_.relative(path))));
  }
  return documents_.load(path);
}

int64_t Queue::insert(const Order& order, const std::string& status) {
  const bool is_sweep = order.table.is_array(), is_wanted = status == "queued" || status == "held";
  const auto parsed = !is_wanted ? std::make_shared<const XmlDocument>()
                      : order.source.empty()
                          ? document(order.document)
                          : std::make_shared<const XmlDocument>(XmlDocument::parse(order.source, order.document));
  const XmlElement& root = parsed->root;
  const std::string kind = is_wanted ? document_kind(root) : document_kind(order.document);
  Json options = order.options;
  if (!order.source.empty()) options["source"] = secrets_.seal(order.source, true);
  const auto add = [&](const std::string& row_kind, const std::string& row_status, const Json& parameters,
                       const Json& sweep, const Json& position) {
    return store_
        .one(
            "INSERT INTO runs (uuid, document, name, kind, status, sweep, position, schedule, account, "
            "idempotency_key, "
            "queued, parameters, options) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            {random_uuid(), workspace_.relative(order.document), root.text_at(kind == "job" ? "name" : "info/name"),
             row_kind, row_status, sweep, position, or_null(order.schedule), or_null(order.account),
             sweep.is_null() ? or_null(order.idempotency_key) : Json(), now(),
             sealed_parameters(parameters, root, secrets_), options})["id"]
        .get<int64_t>();
  };
  if (!is_sweep || !is_wanted) return add(kind, status, order.parameters, nullptr, nullptr);
  if (order.table.empty() || order.table.size() > most_sweep_rows)
    throw invalid("a sweep has 1 to {} rows", most_sweep_rows);
  const int64_t sweep = add("sweep", "running", order.parameters, nullptr, nullptr);
  store_.run("UPDATE runs SET started = queued WHERE id = ?", {sweep});
  for (size_t position = 0; position < order.table.size(); ++position) {
    if (!order.table[position].is_object()) throw invalid("row {} of the table is no object", position + 1);
    Json parameters = order.parameters;
    parameters.update(order.table[position]);
    add(kind, status, parameters, sweep, position);
  }
  return sweep;
}

int64_t Queue::accept(const Order& order) {
  int64_t id = 0;
  store_.transaction(Store::Commit::Synced, [&] {
    const Json earlier = store_.one("SELECT id, document FROM runs WHERE account = ? AND idempotency_key = ?",
                                    {order.account, order.idempotency_key});
    if (!earlier.is_null()) {
      if (earlier["document"] != workspace_.relative(order.document))
        throw Refusal(409, "that key was used for another document");
      id = earlier["id"];
      return;
    }
    const Json waiting =
        store_.one("SELECT (SELECT max(id) FROM runs) - min(id) AS most FROM runs WHERE status = 'queued'");
    if (member_or(waiting, "most", int64_t{0}) >= most_waiting &&
        store_.one("SELECT count(*) AS n FROM runs WHERE status = 'queued'")["n"] >= most_waiting) {
      throw Refusal(503, fmt::format("the queue has reached its limit of {} runs", most_waiting));
    }
    id = insert(order, order.is_held ? "held" : "queued");
  });
  announce(0);
  return id;
}

void Queue::record(const Order& order, const std::string& status, const std::string& reason) {
  // Without the document, nobody knows which of them are secret.
  Order bare = order;
  bare.parameters = Json::object();
  store_.transaction(Store::Commit::Quick,
                     [&] { finish(insert(bare, status), {{"status", status}, {"error", reason}}, false); });
}

void Queue::release(int64_t id) {
  store_.transaction(Store::Commit::Synced,
                     [&] { store_.run("UPDATE runs SET status = 'queued' WHERE id = ? AND status = 'held'", {id}); });
  announce(0);
}

int64_t Queue::add_attempt(int64_t id, const Json& account, int64_t not_before, bool resumes) {
  const int64_t next = store_.one(
      "INSERT INTO runs (uuid, document, name, kind, status, sweep, position, attempt, schedule, account, queued, "
      "not_before, "
      "parameters, options) SELECT ?2, document, name, kind, 'queued', sweep, position, attempt + 1, schedule, "
      "coalesce(?3, account), ?4, ?5, parameters, json_patch(options, ?6) FROM runs WHERE id = ?1 RETURNING id",
      {id, random_uuid(), account, now(), not_before, Json{{"resumes", resumes}}})["id"];
  store_.run("UPDATE runs SET next_attempt = ? WHERE id = ?", {next, id});
  return next;
}

int64_t Queue::repeat(int64_t id, const std::string& account, bool resumes) {
  store_.transaction(Store::Commit::Synced, [&] {
    const Json run = History(store_).run(id);
    const auto again = [&](const Json& earlier) {
      return add_attempt(earlier["id"], account, 0, resumes && !earlier["started"].is_null());
    };
    if (!has_ended(run)) throw Refusal(409, "the run has not ended");
    if (!run["next_attempt"].is_null())
      throw Refusal(409, fmt::format("run {} has taken its place", run["next_attempt"].get<int64_t>()));
    if (run["started"].is_null()) throw Refusal(409, "the run never started. Start a new one");
    if (run["status"] == "succeeded" && (resumes || run["kind"] == "sweep")) throw Refusal(409, "nothing of it failed");
    const Json sweep = run["kind"] == "sweep" ? run["id"] : run["sweep"];
    store_.run("UPDATE runs SET status = 'running', ended = NULL, error = NULL WHERE id = ?", {sweep});
    if (run["kind"] != "sweep") {
      id = again(run);
      return;
    }
    for (const Json& row : store_.all("SELECT id, started FROM runs WHERE sweep = ? AND next_attempt IS NULL AND "
                                      "status != 'succeeded' ORDER BY position",
                                      {id})) {
      again(row);
    }
  });
  announce(0);
  return id;
}

std::vector<int64_t> Queue::withdraw(int64_t id) {
  std::vector<int64_t> running;
  store_.transaction(Store::Commit::Synced, [&] {
    for (const Json& run : store_.all(
             "SELECT id, status FROM runs WHERE (id = ?1 OR sweep = ?1) AND ended IS NULL AND kind != 'sweep'", {id})) {
      run["status"] == "running" ? running.push_back(run["id"]) : finish(run["id"], {{"status", "stopped"}});
    }
  });
  return running;
}

Json Queue::claim() {
  const std::string next = "SELECT id FROM runs WHERE status = 'queued' AND not_before <= ?1 ORDER BY id LIMIT 1";
  Json run;
  if (store_.one(next, {now()}).is_null()) return run;
  store_.transaction(Store::Commit::Synced, [&] {
    const Json found = store_.one(next, {now()});
    if (found.is_null()) return;
    store_.run("UPDATE runs SET status = 'running', started = ? WHERE id = ?", {now(), found["id"]});
    run = store_.one("SELECT * FROM runs WHERE id = ?", {found["id"]});
  });
  return run;
}

void Queue::finish(int64_t id, const Json& outcome, bool may_retry) {
  const auto given = [&](const char* name) { return member_or(outcome, name, Json()); };
  store_.transaction(Store::Commit::Quick, [&] {
    store_.run("UPDATE runs SET status = ?, error = ?, report = ?, row_count = ?, ended = ? WHERE id = ?",
               {given("status"), given("error"), given("report"), given("row_count"), now(), id});
    const Json run = store_.one("SELECT * FROM runs WHERE id = ?", {id});
    const int attempt = run["attempt"];
    if (may_retry && run["status"] == "failed" && attempt <= member_or(run["options"], "retries", 0)) {
      const int64_t delay = member_or(run["options"], "retry_delay", int64_t{60}) * 1000 << std::min(attempt - 1, 20);
      add_attempt(id, nullptr, now() + std::min(delay, longest_retry_delay), false);
    } else if (!run["sweep"].is_null()) {
      end_sweep_if_done(run["sweep"]);
      announce(run["sweep"]);
    } else if (on_end) {
      on_end(run);
    }
  });
  announce(id);
}

void Queue::end_sweep_if_done(int64_t id) {
  if (!store_.one("SELECT 1 FROM runs WHERE sweep = ? AND status IN ('queued', 'running') LIMIT 1", {id}).is_null())
    return;
  Json counts = History(store_).sweep_counts(id);
  Json outcome =
      store_.one("SELECT sum(row_count) AS row_count FROM runs WHERE sweep = ? AND next_attempt IS NULL", {id});
  const int failures = member_or(counts, "failed", 0) + member_or(counts, "interrupted", 0);
  outcome["status"] = failures > 0 ? "failed" : counts.contains("stopped") ? "stopped" : "succeeded";
  if (failures > 0) outcome["error"] = fmt::format("{} of its rows failed", failures);
  finish(id, outcome, false);
}

void Queue::mark_interrupted() {
  for (const Json& run : store_.all("SELECT id FROM runs WHERE status = 'running' AND kind != 'sweep'")) {
    finish(run["id"], {{"status", "interrupted"}, {"error", "the server ended while it ran"}});
  }
}

void Queue::wait_for_change(int64_t id, uint64_t& seen, std::chrono::milliseconds patience) {
  Signal& signal = signal_of(id);
  std::unique_lock lock(mutex_);
  signal.changed.wait_for(lock, patience, [&] { return signal.version != seen; });
  seen = signal.version;
}

void Queue::announce(int64_t id) {
  const std::lock_guard lock(mutex_);
  ++signal_of(id).version;
  signal_of(id).changed.notify_all();
}

}  // namespace samovar::server
