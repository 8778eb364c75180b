#include "kettle/javascript/compiler.hpp"

#include "connect/java/services.hpp"
#include "kettle/javascript/host.hpp"
#include "kettle/javascript/lowering.hpp"
#include "kettle/javascript/wire.hpp"

namespace samovar::kettle {
namespace {

class Compiler {
 public:
  Compiler() : lock_(mutex) {
    // Never destroyed, as the engine's threads outlive static objects.
    static auto* const shared = new ScriptHost;
    host = shared;
  }

  js::Value call(std::string_view function, std::initializer_list<js::Value> arguments) const {
    const js::Value result = host->call("compiler/compile", function, arguments);
    if (result["problem"].is_null()) return result;
    throw Error(result["isUnsupported"].boolean() ? ErrorKind::Unsupported : ErrorKind::Invalid,
                result["problem"].text());
  }

  ScriptHost* host;

 private:
  static inline std::mutex mutex;
  std::lock_guard<std::mutex> lock_;
};

std::vector<ColumnIndex> columns_of(js::Value array) {
  std::vector<ColumnIndex> columns(array.size());
  for (size_t i = 0; i < columns.size(); ++i) columns[i] = static_cast<ColumnIndex>(array.at(i).number());
  return columns;
}

// Starts no JVM, so the classes of Java's own packages are taken on trust.
void require_real_class(const std::string& name, const java::Settings& java) {
  java::Settings all = java;
  for (std::string& jar : java::own_jars()) all.class_path.push_back(std::move(jar));
  if (name.starts_with("org.pentaho.") && !java::has_class(all, name))
    throw unsupported("the Java class {} is not supported", name);
  constexpr std::array<std::string_view, 6> built_in{"java.", "javax.", "sun.", "com.sun.", "org.w3c.", "org.xml."};
  if (name.empty() || std::ranges::any_of(built_in, [&](std::string_view start) { return name.starts_with(start); })) {
    java::require_java(all);
  } else {
    java::require_class(all, name, "its jar");
  }
}

// Each item is a name and its place in the scripts.
void require_real_classes(js::Value classes, const java::Settings& java) {
  for (size_t i = 0; i < classes.size(); ++i) {
    try {
      require_real_class(classes.at(i).at(0).text(), java);
    } catch (Error& error) {
      error.message = fmt::format("{}: {}", classes.at(i).at(1).text(), error.message);
      throw;
    }
  }
}

}  // namespace

void ScriptTab::describe(OptionSet<ScriptTab>& set) {
  set.add("role", &ScriptTab::role,
          {{"-1", Role::Library}, {"0", Role::Transform}, {"1", Role::Start}, {"2", Role::End}})
      .tag("jsScript_type")
      .lenient()
      .doc("0 runs for each row, 1 before the first, 2 after the last, and -1 only when another script loads it.");
  set.add("name", &ScriptTab::name).tag("jsScript_name").doc("Name, for messages and LoadScriptFromTab.");
  set.add("source", &ScriptTab::source).tag("jsScript_script").doc("The JavaScript.");
}

CompiledStep compile_step(const StepScripts& scripts, const Fields& input, const java::Settings& java) {
  const ValueSettings& settings = java.values;
  const Compiler compiler;
  const ScriptHost& host = *compiler.host;
  const js::Value tabs = host.array(scripts.tabs, [&](const ScriptTab& tab) {
    return host.object({{"role", host.make(static_cast<int>(tab.role))},
                        {"name", host.make(tab.name)},
                        {"source", host.make(tab.source)}});
  });
  const js::Value outputs = host.array(scripts.outputs, [&](const ScriptOutput& output) {
    return host.object({{"variable", host.make(output.variable)}, {"column", host.make(output.column)}});
  });
  const js::Value request = host.object({{"tabs", tabs},
                                         {"outputs", outputs},
                                         {"isCompatible", host.make(scripts.is_compatible)},
                                         {"inputFields", fields_to_script(host, input.schema(), settings)},
                                         {"outputFields", fields_to_script(host, scripts.output, settings)}});
  const js::Value result = compiler.call("compileStep", {request});
  require_real_classes(result["realClasses"], java);
  const bool has_java_effects =
      result["realClasses"].size() > 0 && std::ranges::any_of(scripts.tabs, java::may_have_effects, &ScriptTab::source);
  return {
      .program = result["program"].text(),
      .read = columns_of(result["read"]),
      .written = columns_of(result["written"]),
      .is_stateless = result["isStateless"].boolean(),
      .sees_whole_rows = result["seesWholeRows"].boolean(),
      .has_effects = result["hasEffects"].boolean() || has_java_effects,
      .lowered = result["lowered"].is_null() ? std::nullopt : std::optional(lowered_script(result["lowered"], input))};
}

std::string compile_entry_script(const std::string& source, const java::Settings& java) {
  const Compiler compiler;
  const js::Value result = compiler.call("compileEntry", {compiler.host->make(source)});
  require_real_classes(result["realClasses"], java);
  return result["program"].text();
}

std::string compile_loaded_script(const std::string& name, const std::string& source) {
  const Compiler compiler;
  return compiler.call("compileLoaded", {compiler.host->make(name), compiler.host->make(source)})["program"].text();
}

}  // namespace samovar::kettle
