#include "clover/component.hpp"

namespace samovar::clover {
namespace {

void bind(const NoOptions& /*options*/, NodeContext& node) { node.broadcast(node.input().stream); }

const Component registration = define_component("SIMPLE_COPY", bind)
                                   .ports(1, ComponentType::any_number)
                                   .keeps_metadata()
                                   .doc("Gives each record to every output port.");

}  // namespace
}  // namespace samovar::clover
