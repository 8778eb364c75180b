#include "clover/ctl/program.hpp"

#include "clover/ctl/records.hpp"

namespace samovar::clover::ctl {
namespace {

const ScriptType any_type;

}  // namespace

const ScriptType& ScriptType::item() const { return parts.empty() ? any_type : parts[0]; }
const ScriptType& ScriptType::key() const { return parts.size() < 2 ? any_type : parts[1]; }

std::string ScriptType::name() const {
  if (parts.empty()) return metadata != nullptr ? "record " + metadata->name : std::string(kind_name(kind));
  return kind == Kind::List ? item().name() + "[]" : fmt::format("map[{}, {}]", key().name(), item().name());
}

ScriptType type_of_field(const FieldMetadata& field) {
  ScriptType type{kind_of(field)};
  if (field.container != Container::Single) type.parts.push_back({item_kind(field)});
  if (field.container == Container::Map) type.parts.push_back({Kind::String});
  return type;
}

Error Node::located(Error error) const {
  if (source == nullptr) return error;
  error = source->text.located(std::move(error), position);
  if (!source->name.empty()) error.message = fmt::format("{}, {}", shown(source->name), error.message);
  return error;
}

Program::Program(Language language, Version version, const ValueSettings& settings, RecordPorts ports)
    : environment(language, version, settings),
      ports(std::move(ports)),
      varies(output_slot(this->ports.outputs.size())) {
  for (const Metadata* input : this->ports.inputs)
    fields_read.emplace_back(input == nullptr ? 0 : input->fields.size());
}

const Function* Program::find(std::string_view name, size_t arguments) const {
  for (const Function& function : functions) {
    if (function.name == name && (environment.is_tl() || function.parameters.size() == arguments)) return &function;
  }
  return nullptr;
}

}  // namespace samovar::clover::ctl
