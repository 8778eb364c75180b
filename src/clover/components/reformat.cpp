#include <numeric>

#include "clover/script_run.hpp"
#include "clover/transform.hpp"

namespace samovar::clover {
namespace {

void bind(const TransformOptions& options, NodeContext& node) {
  TransformPorts ports{
      {&node.input().metadata}, std::vector<size_t>(output_records(node).size()), node.version() == Version::V4};
  std::iota(ports.outputs.begin(), ports.outputs.end(), 0);
  emit_transformed(node, options, node.input().stream, ports);
}

const Component registration = define_component("REFORMAT", bind)
                                   .ports(1, ComponentType::any_number)
                                   .offers_metadata()
                                   .doc("Makes output records from each record, by a script's `transform()`.");

}  // namespace
}  // namespace samovar::clover
