#pragma once

#include "connect/javascript.hpp"
#include "kettle/document_run.hpp"

namespace samovar::kettle {

// What a script can reach outside itself.
struct ScriptSurroundings {
  DocumentRun& run;
  const Variables& variables;  // As its step or entry found them.
  FileSystem& files;
  Log& log;
  std::string name;  // Of the step or entry.
};

// A JavaScript context with the modules of this folder, which see the functions that are defined here as `host`.
class ScriptHost : public js::Context {
 public:
  // Enough to compile scripts.
  explicit ScriptHost(std::function<bool()> is_stopped = [] { return false; });
  // Enough to run them.
  ScriptHost(const ScriptSurroundings& surroundings, std::function<bool()> is_stopped);

  // Calls a function that a module exports.
  js::Value call(std::string_view module, std::string_view function, std::initializer_list<js::Value> arguments);
};

// Masks, dates, regular expressions, decimals, encodings, digests and XML.
void define_value_functions(js::Context& context, const ValueSettings& settings);
// Variables, the log, files, programs, databases and mail.
void define_outside_functions(js::Context& context, const ScriptSurroundings& surroundings);

// What java/jvm.js calls. The first request starts the JVM.
void define_real_classes(js::Context& context, const ScriptSurroundings& surroundings);

}  // namespace samovar::kettle
