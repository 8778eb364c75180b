#include "clover/java/class_stage.hpp"
#include "clover/row_script.hpp"

namespace samovar::clover {
namespace {

struct Options {
  std::string expression, java_class;
  static void describe(OptionSet<Options>& set) {
    set.add("filterExpression", &Options::expression).doc("The condition, in TL, or in CTL2 after `//#CTL2`.");
    set.add("filterClass", &Options::java_class).doc("The name of a Java class instead.");
  }
};

void bind(const Options& options, NodeContext& node) {
  if (options.expression.empty() && !options.java_class.empty()) {
    const Metadata* record = &node.input().metadata;
    const JavaWork work{{{record}, {record, record}}, [](const java::Object& component) { component.call("filter"); }};
    return emit_by_port(
        node, run_in_java(node, load_script({.java_class = options.java_class}, node), {node.input().stream}, work));
  }
  const bool is_ctl2 = options.expression.find("//#CTL2") != std::string::npos;
  const ScriptSource source{is_ctl2 ? ScriptSource::Form::Ctl2 : ScriptSource::Form::Tl, "", options.expression, true};
  const Script script = at_place({.option = "filterExpression"}, [&] {
    Script compiled = compile_script(node, source, {{&node.input().metadata}, {}});
    const ctl::ScriptType& type = compiled->functions.front().result;
    if (type.kind != ctl::Kind::Boolean && type.kind != ctl::Kind::Any)
      throw invalid("the condition gives a {}, not true or false", type.name());
    return compiled;
  });
  emit_by_port(node, run_for_each_row(node, node.input().stream,
                                      {script, ScriptFunction(*script, {"expression"}), RowScript::Role::Filter}));
}

const Component registration = define_component("EXT_FILTER", bind)
                                   .ports(1, 2)
                                   .keeps_metadata()
                                   .doc("Sends the records that meet a condition to port 0, and the others to port 1.");

}  // namespace
}  // namespace samovar::clover
