#pragma once

#include "clover/graph.hpp"
#include "document/catalogue.hpp"
#include "expr/fields.hpp"

// All that a Clover component's file needs.
namespace samovar::clover {

// The records on an edge.
struct Records {
  Stream stream;
  const Metadata& metadata;
};

// One node while it is bound. As for a Kettle step, binding reads no data, changes nothing outside, and throws Error.
class NodeContext : public Builder {
 public:
  NodeContext(const Builder& builder, const Graph& graph, std::map<std::string, std::shared_ptr<void>>& shared)
      : Builder(builder), graph_(graph), shared_(shared) {}

  const std::string& id() const { return record().place.step; }
  // Lives as long as the plan, and so does all metadata.
  const Graph& graph() const { return graph_; }
  Version version() const { return graph_.version; }
  // The resolved path of an option that names one local file.
  std::string path(const FilePath& option) const;
  // The one object of the graph under this key, such as "sequence Sequence0". `make` gives it at the first call.
  template <class T, class Make>
  std::shared_ptr<T> shared(const std::string& key, const Make& make) const {
    if (!shared_.contains(key)) shared_.emplace(key, std::shared_ptr<T>(make()));
    return std::static_pointer_cast<T>(shared_.at(key));
  }

  // By port.
  const std::map<size_t, Records>& inputs() const { return inputs_; }
  const std::map<size_t, const Metadata*>& outputs() const { return outputs_; }
  // These throw if the port has no edge.
  const Records& input(size_t port = 0) const;
  const Metadata& output(size_t port = 0) const;
  Fields fields(const Stream& stream) const { return {stream.schema, settings()}; }

  // The stream must have the types of the port's metadata, and gets its names. A port without a call stays empty.
  void emit(size_t port, Stream stream);
  // To every output port.
  void broadcast(const Stream& stream);

 private:
  friend class Planner;

  const Graph& graph_;
  std::map<std::string, std::shared_ptr<void>>& shared_;
  std::map<size_t, Records> inputs_;
  std::map<size_t, const Metadata*> outputs_;
  std::map<size_t, Stream> emitted_;
};

struct ComponentType : TypeDescription {
  static constexpr size_t any_number = SIZE_MAX;

  ComponentType& doc(std::string_view text);
  ComponentType& also(std::string_view id);
  // It takes no edge at a higher port. Without this call: any number.
  ComponentType& ports(size_t inputs, size_t outputs);
  // All its edges have the same metadata, so one that names none takes another's.
  ComponentType& keeps_metadata();
  // The same for the edges at one input and one output port.
  ComponentType& keeps_metadata(size_t input, size_t output);
  // An output edge that gets no metadata in another way takes that of input port 0.
  ComponentType& offers_metadata();
  // What an edge at output port 1 has if it gets none in another way.
  ComponentType& reports(const Metadata& (*errors)());

  // Only checks the options when there is no context.
  std::function<void(const XmlElement&, const OptionSource&, NodeContext*)> bind;
  size_t input_ports = any_number, output_ports = any_number;
  bool has_one_metadata = false, offers_input_metadata = false;
  std::map<size_t, size_t> shared_metadata;
  const Metadata& (*error_metadata)() = nullptr;
};

using Component = Catalogue<ComponentType>::Entry;

template <class Options>
ComponentType define_component(std::string_view id, void (*bind)(const Options&, NodeContext&)) {
  return {{{id}, {}, option_specs<Options>},
          [bind](const XmlElement& element, const OptionSource& source, NodeContext* node) {
            const auto options = load_options<Options>(element, source);
            if (node != nullptr) bind(options, *node);
          }};
}

}  // namespace samovar::clover
