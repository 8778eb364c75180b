#include "clover/java/user_class.hpp"

#include <filesystem>

#include "base/strings.hpp"
#include "clover/values.hpp"

namespace samovar::clover {
namespace {

using java::Object;

// A project keeps its transforms in trans/ and its jars in lib/.
java::Settings settings_for(const NodeContext& node) {
  const Parameters& parameters = node.graph().parameters;
  java::Settings settings = java::settings_of(parameters.root(), node.settings());
  const std::string project = parameters.expand("${PROJECT}");
  for (const char* folder : {"trans", "lib"}) {
    settings.class_path.push_back(
        parameters.path(fmt::format("{}/{}", project.starts_with("${") ? "." : project, folder)));
  }
  return settings;
}

// Clover's designer compiles the classes of a project, so often only their source is kept.
std::optional<std::string> source_of_class(const NodeContext& node, const std::string& name) {
  const java::Settings settings = settings_for(node);
  if (java::has_class(settings, name)) return std::nullopt;
  for (const std::string& folder : java::user_class_path(settings)) {
    const std::string path = fmt::format("{}/{}.java", folder, replace_all(name, ".", "/"));
    if (std::error_code missing; std::filesystem::exists(path, missing)) return read_script_file(node, path, "UTF-8");
  }
  return std::nullopt;
}

std::vector<std::string> attributes_of(const NodeContext& node) {
  const Graph& graph = node.graph();
  const XmlElement& element = *std::ranges::find(graph.nodes, node.id(), &GraphNode::id)->element;
  std::vector<std::string> texts;
  for (const auto& [name, value] : element.attributes)
    texts.insert(texts.end(), {name, graph.attribute(element, name)});
  for (const XmlElement* child : element.all("attr")) {
    texts.insert(texts.end(), {graph.attribute(*child, "name"), graph.parameters.expand(child->text)});
  }
  return texts;
}

Object field_to_java(const FieldMetadata& field, const ValueSettings& settings) {
  const Format dates = field.type == FieldType::Date ? date_format_of(field, settings) : Format{.locale = field.locale};
  const auto first = [](const std::vector<std::string>& texts) { return texts.empty() ? "" : texts.front(); };
  return std::vector<Object>{field.name,
                             field.label,
                             field.format,
                             field.default_value ? Object(*field.default_value) : Object(),
                             first(field.delimiters),
                             first(field.null_values),
                             dates.mask,
                             dates.locale,
                             dates.zone,
                             static_cast<int>(field.type),
                             static_cast<int>(field.field().type),
                             field.size,
                             field.length,
                             field.scale,
                             field.nullable,
                             field.version == Version::V4};
}

}  // namespace

UserClass::UserClass(const NodeContext& node, const ScriptSource& source, const ctl::RecordPorts& ports)
    : classes(settings_for(node)), attributes(attributes_of(node)), text(source.text) {
  if (source.form == ScriptSource::Form::JavaClass) text = source_of_class(node, source.text);
  if (source.form == ScriptSource::Form::FieldMapping) {
    const Object inputs = metadata_to_java(ports.inputs, node.settings());
    const Object outputs = metadata_to_java(ports.outputs, node.settings());
    text = classes.call("samovar.clover.Assignments", "asClass", {source.text, inputs, outputs}).text();
  }
  type = text ? classes.call("samovar.clover.Compiler", "compile", {*text})
              : classes.call("samovar.clover.UserObject", "load", {source.text});
}

Object metadata_to_java(const Metadata* record, const ValueSettings& settings) {
  if (record == nullptr) return {};
  std::vector<Object> parts(1, record->name);
  for (const FieldMetadata& field : record->fields) parts.push_back(field_to_java(field, settings));
  return parts;
}

Object metadata_to_java(const std::vector<const Metadata*>& records, const ValueSettings& settings) {
  std::vector<Object> all;
  for (const Metadata* record : records) all.push_back(metadata_to_java(record, settings));
  return all;
}

}  // namespace samovar::clover
