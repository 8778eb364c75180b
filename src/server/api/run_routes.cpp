#include "server/api/routes.hpp"
#include "server/operator_limits.hpp"
#include "server/schedule/definition.hpp"

namespace samovar::server {
namespace {

using namespace std::chrono_literals;

Json with_progress(Services& services, int64_t id) {
  Json run = services.history.run(id);
  if (!has_ended(run)) run["progress"] = services.dispatcher.progress(id);
  return run;
}

Response reply_with_run(Call& call, int64_t id) {
  const Json run =
      member_or(call.input, "wait", false) ? await_end(call.services, id) : with_progress(call.services, id);
  return json_reply(run, has_ended(run) ? 200 : 202);
}

Response start(Call& call) {
  Services& services = call.services;
  Order order{.document = services.workspace.resolve_document(call.text("document")),
              .parameters = member_or(call.input, "parameters", Json::object()),
              .table = member_or(call.input, "table", Json()),
              .options = picked(call.input, run_option_members()),
              .account = call.caller.name,
              .idempotency_key = member_or(call.input, "idempotency_key", call.request.header("idempotency-key"))};
  if (call.input.contains("table_file")) {
    order.table = services.workers.ask({{"action", "table"},
                                        {"document", order.document},
                                        {"file", services.workspace.resolve_data(call.text("table_file"))}});
  }
  check_run_options(order.options);
  services.spark.require_for(order.options);
  require_allowed_parameters(call, order);
  return reply_with_run(call, services.queue.accept(order));
}

Response log(Call& call) {
  const int64_t from = std::max<int64_t>(member_or(call.input, "from", int64_t{0}), 0);
  const bool is_over = has_ended(call.services.history.run(call.id()));
  const Json lines = call.services.history.log(call.id(), from);
  return json_reply({{"lines", lines}, {"next", from + lines.size()}, {"ended", is_over && lines.empty()}});
}

void stream_events(Services& services, int64_t id, const Response::Writer& write) {
  int64_t lines = 0, entries = 0;
  uint64_t seen = 0;
  const auto send = [&](const char* name, const Json& data) {
    return write(fmt::format("event: {}\ndata: {}\n\n", name, json_text(data)));
  };
  while (!services.stopping.stop_requested()) {
    // First, so that no line of a run that has ended is missed.
    const Json run = with_progress(services, id);
    for (Json more; !(more = services.history.log(id, lines)).empty(); lines += static_cast<int64_t>(more.size())) {
      if (!send("log", more)) return;
    }
    const Json events = services.history.entry_events(id, entries);
    entries += static_cast<int64_t>(events.size());
    if ((!events.empty() && !send("entries", events)) || !send("run", run) || has_ended(run)) return;
    std::this_thread::sleep_for(run["kind"] == "sweep" ? 300ms : 20ms);
    services.queue.wait_for_change(id, seen, 1s);
  }
}

Response events(Call& call) {
  call.services.history.run(call.id());
  return {.type = "text/event-stream",
          .stream = [&services = call.services, id = call.id()](const Response::Writer& write) {
            stream_events(services, id, write);
          }};
}

Response result_file(Call& call) {
  const Json files = member_or(call.services.history.run(call.id())["report"], "files_written", Json::array());
  const size_t number = call.input["number"];
  if (number >= files.size()) throw Refusal(404, "the run has no such file");
  return file_reply(call.services.workspace.resolve_data(files[number]));
}

Response stop(Call& call) {
  call.services.dispatcher.stop(call.id());
  return reply_with_run(call, call.id());
}

}  // namespace

void require_allowed_parameters(const Call& call, const Order& order) {
  if (call.caller.role >= Role::Editor) return;
  const auto document = call.services.queue.document(order.document);
  require_plain_parameters(order.parameters, document->root, call.services.workspace);
  for (const Json& row : order.table) require_plain_parameters(row, document->root, call.services.workspace);
}

Json await_end(Services& services, int64_t id) {
  for (uint64_t seen = 0;;) {
    services.queue.wait_for_change(id, seen, 500ms);
    Json run = services.history.run(id);
    if (!run["next_attempt"].is_null()) {
      id = run["next_attempt"];
      seen = 0;
    } else if (has_ended(run) || services.stopping.stop_requested()) {
      return run;
    }
  }
}

Routes run_routes() {
  const Member id{"id*", "integer", "The run."},
      wait{"wait", "boolean", "Replies only when the run, or its last retry, has ended."};
  return {
      {"POST", "/api/v1/runs", Role::Operator,
       "Queues a run, or with a table a sweep. 202 means that it has not ended.",
       run_option_members() +
           Members{{"document*", "string", "What to run."},
                   {"parameters", "object", "Values by name."},
                   {"table", "array", "An object of parameters for each run of a sweep."},
                   {"table_file", "string", "A CSV file with that table."},
                   {"idempotency_key", "string",
                    "A later call with the same key gets the same run. The header Idempotency-Key works too."},
                   wait},
       start},
      {"GET",
       "/api/v1/runs",
       Role::Viewer,
       "Lists runs, newest first.",
       {{"document", "string", "Only this document's."},
        {"status", "held|queued|running|succeeded|failed|stopped|interrupted|skipped", "Only those with this status."},
        {"schedule", "string", "Only this schedule's."},
        {"sweep", "integer", "The rows of this sweep."},
        {"before", "integer", "Only those with a lower id."},
        {"limit", "integer", "100 by default, and at most 10,000."}},
       [](Call& call) { return json_reply(call.services.history.runs(call.input)); }},
      {"GET",
       "/api/v1/runs/{id}",
       Role::Viewer,
       "A run's status, and its progress or report.",
       {id, wait},
       [](Call& call) { return reply_with_run(call, call.id()); }},
      {"GET",
       "/api/v1/runs/{id}/log",
       Role::Viewer,
       "Lines of its log, each as time, level, subject and text.",
       {id, {"from", "integer", "The number of the first line."}},
       log},
      {"GET",
       "/api/v1/runs/{id}/entries",
       Role::Viewer,
       "The starts and ends of a job's entries, and of those of its children.",
       {id},
       [](Call& call) {
         return json_reply(call.services.history.entry_events(call.services.history.run(call.id())["id"], 0));
       }},
      {"GET",
       "/api/v1/runs/{id}/events",
       Role::Viewer,
       "Server-sent events until the run ends: log, entries and run.",
       {id},
       events},
      {"GET",
       "/api/v1/runs/{id}/files/{number}",
       Role::Operator,
       "A file that the run wrote, as it is now.",
       {id, {"number*", "integer", "Its position in the report's files_written."}},
       result_file},
      {"POST", "/api/v1/runs/{id}/stop", Role::Operator, "Stops a run, or all of a sweep.", {id, wait}, stop},
      {"POST",
       "/api/v1/runs/{id}/rerun",
       Role::Operator,
       "Runs it again; of a sweep, the rows that did not succeed.",
       {id, wait},
       [](Call& call) { return reply_with_run(call, call.services.queue.repeat(call.id(), call.caller.name, false)); }},
      {"POST",
       "/api/v1/runs/{id}/resume",
       Role::Operator,
       "The same, but a job starts at the entry that failed.",
       {id, wait},
       [](Call& call) { return reply_with_run(call, call.services.queue.repeat(call.id(), call.caller.name, true)); }},
  };
}

}  // namespace samovar::server
