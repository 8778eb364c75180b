#include "clover/lookups/lookup_table.hpp"

namespace samovar::clover {

LookupTable::Matches LookupTable::find_all(const Batch& keys) {
  std::vector<Column> key;
  key.reserve(keys.columns.size());
  for (const Column& column : keys.columns) key.push_back(column.constant_of(0));
  Batch records = find(key);
  return {1, Selection(records.rows, 0), std::move(records)};
}

Batch LookupTable::all() { throw unsupported("listing the records of this type of lookup table is not supported"); }

std::shared_ptr<LookupTable> lookup_table(NodeContext& node, std::string_view name) {
  const Declaration declared(node.graph(), "LookupTable", name, "lookupConfig");
  return node.shared<LookupTable>("lookup " + declared.id, [&] {
    return at_place({.line = declared.element.line}, [&] {
      const LookupType* type = Catalogue<LookupType>::find(declared.type);
      if (type == nullptr) throw unsupported("the lookup table type {} is not supported", shown(declared.type));
      return type->make(node, declared);
    });
  });
}

const Metadata& metadata_of(const NodeContext& node, const Declaration& declared) {
  const Graph& graph = node.graph();
  const std::string name = graph.attribute(declared.element, "metadata");
  if (!declared.is_external) return graph.metadata(name);
  return *node.shared<Metadata>("metadata file " + name, [&] {
    return std::make_shared<Metadata>(load_metadata_file(graph.parameters.path(name), graph.parameters, graph.version));
  });
}

std::shared_ptr<ScriptLookup> script_lookup(NodeContext& node, std::string_view name) {
  const std::shared_ptr<LookupTable> table = lookup_table(node, name);
  table->may_change = true;
  return table;
}

}  // namespace samovar::clover
