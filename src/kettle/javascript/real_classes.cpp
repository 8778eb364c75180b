#include "connect/java/jvm.hpp"
#include "kettle/javascript/host.hpp"

namespace samovar::kettle {
namespace {

struct JavaSession {
  explicit JavaSession(const ScriptSurroundings& surroundings)
      : objects(java::Classes(java::settings_of(surroundings.variables, surroundings.run.resources().values))
                    .make("samovar.script.Session")),
        follows_run(surroundings.run.stop_token(), [this] { is_stopped = true; }) {}

  java::Object objects;
  std::atomic<bool> is_stopped = false;
  std::stop_callback<std::function<void()>> follows_run;
};

}  // namespace

void define_real_classes(js::Context& context, const ScriptSurroundings& surroundings) {
  const auto session = std::make_shared<std::optional<JavaSession>>();
  context.define("java", [&context, surroundings, session](const std::string& request) {
    if (!*session) session->emplace(surroundings);
    const java::StopWhen stop((*session)->is_stopped);
    std::string reply = (*session)->objects.call("request", {request}).text();
    context.throw_if_stopped();
    return reply;
  });
  context.define("whereJarsGo", [] { return java::where_jars_go("its jar"); });
}

}  // namespace samovar::kettle
