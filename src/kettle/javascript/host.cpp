#include "kettle/javascript/host.hpp"

#include "kettle/javascript/compiler.hpp"
#include "kettle/javascript/modules.hpp"

namespace samovar::kettle {

ScriptHost::ScriptHost(std::function<bool()> is_stopped) : Context(std::move(is_stopped)) {
  define("evaluate", [this](const std::string& source, const std::string& url) { return evaluate(source, url); });
  define("load", [this](const std::string& name, const std::string& parameters) {
    return evaluate(fmt::format("(function ({}) {{ 'use strict'; {}\n}})", parameters, module_source(name)), name);
  });
  define("refuse", [](const std::string& message) { throw unsupported("{}", message); });
  const std::string loader = fmt::format("(function (host) {{ {}\n}})", module_source("loader"));
  Context::call(evaluate(loader, "loader"), {host()});
}

ScriptHost::ScriptHost(const ScriptSurroundings& surroundings, std::function<bool()> is_stopped)
    : ScriptHost(std::move(is_stopped)) {
  define("compile",
         [](const std::string& name, const std::string& source) { return compile_loaded_script(name, source); });
  define_value_functions(*this, surroundings.run.resources().values);
  define_outside_functions(*this, surroundings);
  define_real_classes(*this, surroundings);
}

js::Value ScriptHost::call(std::string_view module, std::string_view function,
                           std::initializer_list<js::Value> arguments) {
  return Context::call(Context::call(host()["require"], {make(module)})[function], arguments);
}

}  // namespace samovar::kettle
