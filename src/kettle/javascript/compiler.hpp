#pragma once

#include "connect/java/installation.hpp"
#include "document/options.hpp"
#include "expr/fields.hpp"

// Turns scripts into programs for the modules of this folder, which get them as opaque text. The work is done by
// compiler/*.js, in one context that all threads share. Each function throws for a script that cannot run.
namespace samovar::kettle {

struct ScriptTab {
  enum class Role { Library, Transform, Start, End };

  Role role = Role::Library;
  std::string name, source;
  static void describe(OptionSet<ScriptTab>& set);
};

struct ScriptOutput {
  std::string variable;
  ColumnIndex column;
};

struct StepScripts {
  std::vector<ScriptTab> tabs;
  bool is_compatible;
  Schema output;
  std::vector<ScriptOutput> outputs;
};

struct CompiledStep {
  // Expressions that give what the script would, on every batch in which none of them fails.
  struct Lowered {
    std::vector<Expr> checks, values;  // A value for each written column.
    Expr is_kept;                      // Null if every row is.
  };

  std::string program;
  std::vector<ColumnIndex> read, written;  // Of the input, and of the output.
  bool is_stateless;                       // No row's result depends on another row.
  bool sees_whole_rows;                    // It reads and writes every column.
  bool has_effects;
  std::optional<Lowered> lowered;
};

CompiledStep compile_step(const StepScripts& scripts, const Fields& input, const java::Settings& java);
std::string compile_entry_script(const std::string& source, const java::Settings& java);
// For a script that another one loads.
std::string compile_loaded_script(const std::string& name, const std::string& source);

}  // namespace samovar::kettle
