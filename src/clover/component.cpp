#include "clover/component.hpp"

namespace samovar::clover {

std::string NodeContext::path(const FilePath& option) const {
  return at_place(option.place, [&] { return graph_.parameters.path(option.text); });
}

const Records& NodeContext::input(size_t port) const {
  if (!inputs_.contains(port)) throw invalid("no edge enters its input port {}", port);
  return inputs_.at(port);
}

const Metadata& NodeContext::output(size_t port) const {
  if (!outputs_.contains(port)) throw invalid("no edge leaves its output port {}", port);
  return *outputs_.at(port);
}

void NodeContext::emit(size_t port, Stream stream) {
  const Metadata& metadata = output(port);
  Schema schema = metadata.schema();
  const std::string record = fmt::format("the record {} on its output port {}", shown(metadata.name), port);
  if (schema.size() != stream.schema.size()) {
    throw invalid("{} has {} fields, but gets {}", record, schema.size(), stream.schema.size());
  }
  for (size_t i = 0; i < schema.size(); ++i) {
    if (schema[i].type == stream.schema[i].type) continue;
    throw invalid("the field {} of {} has the type {}, but gets the {} {}", shown(schema[i].name), record,
                  type_name(schema[i].type), type_name(stream.schema[i].type), shown(stream.schema[i].name));
  }
  stream.schema = std::move(schema);
  emitted_.insert_or_assign(port, std::move(stream));
}

void NodeContext::broadcast(const Stream& stream) {
  for (const auto& [port, metadata] : outputs_) emit(port, stream);
}

ComponentType& ComponentType::doc(std::string_view text) {
  description = text;
  return *this;
}

ComponentType& ComponentType::also(std::string_view id) {
  ids.push_back(id);
  return *this;
}

ComponentType& ComponentType::ports(size_t inputs, size_t outputs) {
  input_ports = inputs;
  output_ports = outputs;
  return *this;
}

ComponentType& ComponentType::keeps_metadata() {
  has_one_metadata = true;
  return *this;
}

ComponentType& ComponentType::keeps_metadata(size_t input, size_t output) {
  shared_metadata[input] = output;
  return *this;
}

ComponentType& ComponentType::offers_metadata() {
  offers_input_metadata = true;
  return *this;
}

ComponentType& ComponentType::reports(const Metadata& (*errors)()) {
  error_metadata = errors;
  return *this;
}

}  // namespace samovar::clover
