#include "server/carte/protocol.hpp"

#include "base/strings.hpp"
#include "server/carte/orders.hpp"
#include "server/carte/replies.hpp"

namespace samovar::server {
namespace {

using carte::web_result;

// One call of a servlet, about jobs or about transformations.
struct Servlet {
  Response reply(const XmlElement& element) const {
    return carte::reply(element, always_xml || is_yes(call.text("xml")));
  }
  Response done(const std::string& what, const Json& run) const {
    return reply(web_result(true, fmt::format("{} {}", is_job ? "Job" : "Transformation", what), run["uuid"]));
  }

  // Clients name a run by its id, or by the name in the document or that of its file. The newest is meant.
  Json run() const {
    const std::string name = call.text(call.input.contains("name") ? "name" : "trans"), id = call.text("id");
    const Json found =
        !id.empty() && id != "None"
            ? services.store.one("SELECT id FROM runs WHERE uuid = ? AND options ->> 'removed' IS NULL", {id})
            : services.store.one(
                  "SELECT id FROM runs WHERE id > (SELECT max(id) FROM runs) - 100000 AND (kind = 'job') = ?2 AND kind "
                  "!= 'sweep' "
                  "AND (name = ?1 OR substr('/' || document, -length(?1) - 5, length(?1) + 2) = '/' || ?1 || '.') "
                  "AND options ->> 'removed' IS NULL ORDER BY id DESC LIMIT 1",
                  {name, is_job});
    if (found.is_null())
      throw invalid("The specified {} [{}] could not be found", is_job ? "job" : "transformation",
                    name.empty() ? id : name);
    return services.history.run(found["id"]);
  }

  Response queue(const Order& order) const {
    return done(order.is_held ? "was added" : "started", services.history.run(services.queue.accept(order)));
  }

  Call& call;
  Services& services;
  bool is_job, always_xml;
};

Response launch(const Servlet& servlet) { return servlet.queue(carte::named_order(servlet.call, servlet.is_job)); }

int64_t accept_transformation(const Servlet& servlet) {
  try {
    Order order = carte::named_order(servlet.call, false);
    order.options["keeps_output"] = true;
    return servlet.services.queue.accept(order);
  } catch (const std::exception& error) {
    // Airflow ignores the reply and asks by name, so it would be told of an earlier run that succeeded.
    const auto name = std::filesystem::path(servlet.call.text("trans")).filename().replace_extension(".ktr");
    servlet.services.queue.record(
        {.document = servlet.services.workspace.root() / name, .account = servlet.call.caller.name}, "failed",
        error.what());
    throw;
  }
}

Response execute_transformation(const Servlet& servlet) {
  const Json run = await_end(servlet.services, accept_transformation(servlet));
  std::string output = servlet.services.dispatcher.take_output(run);
  // Carte says nothing of a step that failed, and its callers then carry on as if all were well.
  if (run["status"] != "succeeded")
    return servlet.reply(web_result(false, member_or(run, "error", std::string("it was stopped")), run["uuid"]));
  return {200, "text/plain; charset=UTF-8", std::move(output)};
}

Response add(const Servlet& servlet) { return servlet.queue(carte::posted_order(servlet.call, servlet.is_job)); }

Response add_package(const Servlet& given) {
  const Servlet servlet{given.call, given.services, given.call.text("type") == "job", true};
  return servlet.queue(carte::packaged_order(servlet.call, servlet.is_job));
}

Response start(const Servlet& servlet) {
  Json run = servlet.run();
  if (run["status"] == "held") {
    servlet.services.queue.release(run["id"]);
  } else {
    // Carte runs it again under the same id.
    Store& store = servlet.services.store;
    store.transaction(Store::Commit::Synced, [&] {
      const int64_t next = servlet.services.queue.repeat(run["id"], servlet.call.caller.name, false);
      store.run("UPDATE runs SET uuid = ? WHERE id = ?", {random_uuid(), run["id"]});
      store.run("UPDATE runs SET uuid = ? WHERE id = ?", {run["uuid"], next});
    });
  }
  return servlet.done("started", run);
}

Response stop(const Servlet& servlet) {
  const Json run = servlet.run();
  servlet.services.dispatcher.stop(run["id"]);
  return servlet.done("stop requested", run);
}

Response pause(const Servlet& servlet) {
  const Json run = servlet.run();
  if (!servlet.services.dispatcher.toggle_pause(run["id"])) throw invalid("it is not running");
  return servlet.done("paused or resumed", run);
}

// It stays in the history.
Response remove(const Servlet& servlet) {
  const Json run = servlet.run();
  if (run["status"] == "held") servlet.services.dispatcher.stop(run["id"]);
  servlet.services.store.run("UPDATE runs SET options = json_set(options, '$.removed', 1) WHERE id = ?", {run["id"]});
  return servlet.done("removed", run);
}

// Carte opens files and connections in one call and frees them in another. A worker does both by itself.
Response acknowledge(const Servlet& servlet) { return servlet.done("is ready", servlet.run()); }

Response status(const Servlet& servlet) {
  return servlet.reply(carte::run_status(servlet.services, servlet.run(),
                                         std::max<int64_t>(parse_integer(servlet.call.text("from")).value_or(0), 0)));
}

Response overview(const Servlet& servlet) { return servlet.reply(carte::server_status(servlet.services)); }

Response shut_down(const Servlet& servlet) {
  servlet.services.stopping.request_stop();
  return servlet.reply(web_result(true, "Shutting down"));
}

struct Path {
  Role role;
  Response (*handle)(const Servlet&);
  bool always_xml = false;
};

const std::map<std::string, Path>& paths() {
  static const std::map<std::string, Path> all = {
      {"status", {Role::Viewer, overview}},
      {"jobStatus", {Role::Viewer, status}},
      {"transStatus", {Role::Viewer, status}},
      {"executeJob", {Role::Operator, launch, true}},
      {"executeTrans", {Role::Operator, execute_transformation, true}},
      {"runJob", {Role::Operator, launch, true}},
      {"runTrans", {Role::Operator, launch, true}},
      {"registerJob", {Role::Editor, add, true}},
      {"addJob", {Role::Editor, add, true}},
      {"registerTrans", {Role::Editor, add, true}},
      {"addTrans", {Role::Editor, add, true}},
      {"registerPackage", {Role::Editor, add_package, true}},
      {"addExport", {Role::Editor, add_package, true}},
      {"startJob", {Role::Operator, start}},
      {"startTrans", {Role::Operator, start}},
      {"prepareExec", {Role::Operator, acknowledge}},
      {"startExec", {Role::Operator, start}},
      {"pauseTrans", {Role::Operator, pause}},
      {"stopJob", {Role::Operator, stop}},
      {"stopTrans", {Role::Operator, stop}},
      {"removeJob", {Role::Operator, remove}},
      {"removeTrans", {Role::Operator, remove}},
      {"cleanupTrans", {Role::Operator, acknowledge}},
      {"stopCarte", {Role::Admin, shut_down}},
  };
  return all;
}

}  // namespace

Response respond_as_carte(Call call) {
  constexpr size_t largest_form = size_t{1} << 20;
  const std::string name = split(call.request.path, "/").at(2);
  const auto found = paths().find(name.empty() ? "status" : name);
  if (found == paths().end()) throw Refusal(404, fmt::format("Carte's {} is not supported", shown(name)));
  const Path& path = found->second;
  const bool is_allowed = call.caller.role >= path.role || call.caller.is_from_carte_file;
  const auto audit = [&](int status) {
    if (path.role == Role::Viewer) return;
    call.services.accounts.audit(call.caller.name, call.request.peer, call.request.path,
                                 call.text("job") + call.text("trans") + call.text("name"), status);
  };
  if (!is_allowed) {
    audit(403);
    throw Refusal(403, fmt::format("this needs the role {}", role_name(path.role)));
  }
  Pairs pairs = call.request.query;
  if (path.role != Role::Editor)
    std::ranges::move(parse_form(call.request.read_body(largest_form)), std::back_inserter(pairs));
  call.input = Json::object();
  for (auto& [key, value] : pairs) call.input[key] = std::move(value);
  const Servlet servlet{call, call.services, name.find("Job") != std::string::npos || name == "jobStatus",
                        path.always_xml};
  try {
    Response response = path.handle(servlet);
    audit(response.status);
    return response;
  } catch (const std::exception&) {
    audit(400);
    return servlet.reply(web_result(false, current_error().describe()));
  }
}

}  // namespace samovar::server
