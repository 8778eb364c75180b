#pragma once

#include "clover/component.hpp"

namespace samovar::clover {

// The options that hold a component's script. Each component has its own names for them.
struct ScriptOptions {
  std::string code;
  FilePath url;
  std::string java_class, charset;

  bool empty() const { return code.empty() && url.empty() && java_class.empty(); }

  // `names` are those of the four members.
  template <class Derived>
  static void describe_as(OptionSet<Derived>& set, std::array<std::string_view, 4> names) {
    set.add(names[0], &ScriptOptions::code).doc("The script, in CTL2, TL or Java.");
    set.add(names[1], &ScriptOptions::url).doc("File that holds the script instead.");
    set.add(names[2], &ScriptOptions::java_class).doc("The name of a Java class instead.");
    set.add(names[3], &ScriptOptions::charset).doc("Encoding of that file, by default ISO-8859-1.");
  }
};

// What to do when a script returns a negative code.
struct ErrorOptions {
  std::string error_actions;
  FilePath error_log;

  template <class Derived>
  static void describe_errors(OptionSet<Derived>& set) {
    set.add("errorActions", &ErrorOptions::error_actions)
        .doc("STOP or CONTINUE, or one for each code, as in `-2=CONTINUE;MIN_INT=STOP`.");
    set.add("errorLog", &ErrorOptions::error_log).doc("File that lists the records for which it continued.");
  }
};

// A field of output 0 that gets a column of the row, whatever the script assigns to it.
struct CopiedField {
  ColumnIndex column;
  size_t field;
};

struct ScriptSource {
  enum class Form { Tl, Ctl2, FieldMapping, Java, JavaClass };

  bool is_java() const { return form == Form::Java || form == Form::JavaClass; }

  Form form;
  std::string file, text;  // `file` is "" for a script in the graph. The text of a JavaClass is its name.
  bool is_expression = false;
};

// The form is the one that the first comment names, or else the one that the text looks like.
ScriptSource load_script(const ScriptOptions& options, const NodeContext& node);

// With the graph's parameters replaced.
std::string read_script_file(const NodeContext& node, const std::string& path, const std::string& charset);

// Replaces each TL expression between backquotes by its value, as Clover 4 does in attributes. Two backquotes are one.
std::string evaluate_backquotes(std::string_view text, const ValueSettings& settings);

// What the function getValue() of a parameter's script gives, as text.
std::string evaluate_parameter(const std::string& script, const Parameters& parameters);

}  // namespace samovar::clover
