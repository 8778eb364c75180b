#include "clover/java/graph_services.hpp"

#include "expr/convert.hpp"

namespace samovar::clover {

using java::Object;
using Arguments = java::Services::Arguments;

template <class T>
void GraphServices::Named<T>::bind(NodeContext& node, const XmlElement& element,
                                   std::shared_ptr<T> (*find)(NodeContext&, std::string_view)) {
  for (const char* attribute : {"id", "name"}) {
    const std::string name = node.graph().attribute(element, attribute);
    try {
      if (!name.empty()) found[name] = find(node, name);
    } catch (const Error& error) {
      errors.emplace(name, error);
    }
  }
}

template <class T>
T& GraphServices::Named<T>::operator[](const Object& name) const {
  const std::string key = name.text();
  if (const auto known = found.find(key); known != found.end()) return *known->second;
  throw errors.contains(key) ? errors.at(key) : invalid("the graph has no {} {}", kind, shown(key));
}

GraphServices::GraphServices(NodeContext& node, const UserClass& code)
    : graph_(node.graph()), settings_(node.settings()) {
  const auto bind_all = [&](auto& named, std::string_view getter, const std::vector<const XmlElement*>& elements,
                            auto find) {
    if (code.text && code.text->find(getter) == std::string::npos) return;
    for (const XmlElement* element : elements) named.bind(node, *element, find);
  };
  bind_all(sequences_, "getSequence", graph_.globals("Sequence"), script_sequence);
  bind_all(lookups_, "getLookupTable", graph_.globals("LookupTable"), script_lookup);
  bind_all(entries_, "getDictionary", graph_.document.root.all("Global/Dictionary/Entry"), script_entry);
}

void GraphServices::define(java::Services& services) const {
  services.define("graphName", [this](Arguments) { return graph_.attribute(graph_.document.root, "name"); });
  services.define("project", [this](Arguments) { return graph_.parameters.path("."); });
  services.define("parameter", [this](Arguments given) {
    const std::string reference = "${" + given[0].text() + "}", value = graph_.parameters.expand(reference);
    return value == reference ? Object() : Object(value);
  });
  services.define_catchable(
      "metadata", [this](Arguments given) { return metadata_to_java(&graph_.metadata(given[0].text()), settings_); });
  services.define_catchable("sequenceNext", [this](Arguments given) { return sequences_[given[0]].next(); });
  services.define_catchable("sequenceCurrent", [this](Arguments given) { return sequences_[given[0]].current(); });
  services.define_catchable("sequenceReset", [this](Arguments given) {
    sequences_[given[0]].reset();
    return Object();
  });
  define_lookups(services);
  define_dictionary(services);
}

void GraphServices::define_lookups(java::Services& services) const {
  services.define_catchable("lookupMetadata", [this](Arguments given) {
    return metadata_to_java(&lookups_[given[0]].metadata(), settings_);
  });
  services.define_catchable("lookupFind", [this](Arguments given) {
    ScriptLookup& table = lookups_[given[0]];
    const std::vector<Type> types = table.key_types();
    std::vector<Column> key = given[1].batch().columns;
    if (!types.empty() && types.size() != key.size()) {
      throw invalid("the key of the lookup table has {} fields, not {}", types.size(), key.size());
    }
    for (size_t i = 0; i < key.size(); ++i) key[i] = as_type(key[i], types.empty() ? key[i].type() : types[i]);
    return table.find(key);
  });
  services.define_catchable("lookupPut", [this](Arguments given) {
    lookups_[given[0]].put(given[1].batch());
    return Object();
  });
}

void GraphServices::define_dictionary(java::Services& services) const {
  services.define_catchable("entryMetadata", [this](Arguments given) {
    const Metadata record{.fields = {entries_[given[0]].metadata()}};
    return metadata_to_java(&record, settings_);
  });
  services.define_catchable("entry", [this](Arguments given) { return Batch{1, {entries_[given[0]].get()}}; });
  services.define_catchable("setEntry", [this](Arguments given) {
    ScriptEntry& entry = entries_[given[0]];
    entry.set(as_type(given[1].batch().columns.at(0), entry.metadata().field().type));
    return Object();
  });
}

Column GraphServices::as_type(const Column& value, Type type) const {
  if (value.is_null(0)) return Column(type);
  if (value.type() == type) return value.constant_of(0);
  return evaluate_constant(convert(constant(value.constant_of(0)), type, {}, settings_));
}

}  // namespace samovar::clover
