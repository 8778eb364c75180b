#include "clover/transform.hpp"

#include "clover/field_mapping.hpp"
#include "clover/java/class_stage.hpp"
#include "clover/row_script.hpp"

namespace samovar::clover {
namespace {

auto java_loop(const TransformPorts& ports) {
  return [ports](const java::Object& component) {
    std::vector<java::Object> copied;
    for (const auto& [column, field] : ports.copied) copied.insert(copied.end(), {column, field});
    component.call("transform", {ports.resets_outputs, copied});
  };
}

}  // namespace

void TransformOptions::describe(OptionSet<TransformOptions>& set) {
  describe_as(set, {"transform", "transformURL", "transformClass", "charset"});
  describe_errors(set);
}

void emit_transformed(NodeContext& node, const TransformOptions& options, const Stream& rows,
                      const TransformPorts& ports) {
  std::vector<const Metadata*> outputs;
  for (const size_t port : ports.outputs)
    outputs.push_back(node.outputs().contains(port) ? &node.output(port) : nullptr);
  const std::vector<Stream> streams = at_place({.option = "transform"}, [&] {
    const ScriptSource source = load_script(options, node);
    if (source.form == ScriptSource::Form::FieldMapping) {
      try {
        return map_fields(node, source.text, rows, ports.inputs, outputs, ports.copied);
      } catch (const Error& error) {
        if (error.kind != ErrorKind::Unsupported) throw;
      }
    }
    if (source.is_java() || source.form == ScriptSource::Form::FieldMapping) {
      return run_in_java(node, source, {rows},
                         {{ports.inputs, outputs}, java_loop(ports), ErrorActions(options, node)});
    }
    const Script script = compile_script(node, source, {ports.inputs, outputs});
    return run_for_each_row(node, rows,
                            {script, ScriptFunction(*script, {"transform"}), RowScript::Role::Transform,
                             ports.resets_outputs, ErrorActions(options, node), 0, ports.copied});
  });
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i] != nullptr) node.emit(ports.outputs[i], streams[i]);
  }
}

}  // namespace samovar::clover
