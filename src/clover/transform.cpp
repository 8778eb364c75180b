#include "clover/transform.hpp"

#include "clover/field_mapping.hpp"
#include "clover/row_script.hpp"

namespace samovar::clover {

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
    if (source.form == ScriptSource::Form::FieldMapping)
      return map_fields(node, source.text, rows, ports.inputs, outputs, ports.copied);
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
