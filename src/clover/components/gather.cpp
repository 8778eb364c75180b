#include "clover/record_keys.hpp"
#include "operators/hops.hpp"
#include "operators/sort.hpp"

namespace samovar::clover {
namespace {

struct MergeOptions {
  InputField key;

  static void describe(OptionSet<MergeOptions>& set) {
    set.add("mergeKey", &MergeOptions::key).required().doc("The fields that the inputs are sorted by.");
  }
};

Records all_inputs(NodeContext& node) {
  const Records& first = node.inputs().empty() ? node.input() : node.inputs().begin()->second;
  std::vector<Stream> streams;
  for (const auto& [port, records] : node.inputs()) {
    if (records.stream.schema.storage_types() != first.stream.schema.storage_types()) {
      throw invalid("the record {} on its input port {} has other types than {}", shown(records.metadata.name), port,
                    shown(first.metadata.name));
    }
    streams.push_back(records.stream);
  }
  return {concatenate(node, std::move(streams)), first.metadata};
}

void bind_concatenate(const NoOptions& /*options*/, NodeContext& node) { node.broadcast(all_inputs(node).stream); }

void bind_merge(const MergeOptions& options, NodeContext& node) {
  const Records all = all_inputs(node);
  node.broadcast(sort(node, all.stream, key_on(all, key_fields(all.metadata, options.key))));
}

const Component in_turn = define_component("CONCATENATE", bind_concatenate)
                              .keeps_metadata()
                              .doc("Gives all records of its first input, then all of the next, and so on.");
const Component in_any_order = define_component("SIMPLE_GATHER", bind_concatenate)
                                   .keeps_metadata()
                                   .doc("Gives the records of all its inputs, port by port.");
const Component by_key = define_component("MERGE", bind_merge)
                             .keeps_metadata()
                             .doc("Makes one sorted stream of its inputs. Of equal keys, a lower port's come first.");

}  // namespace
}  // namespace samovar::clover
