#pragma once

#include "clover/graph.hpp"
#include "operators/feed.hpp"

namespace samovar::clover {

// As plan_graph. A node with a fed port does not run, and its other ports stay empty.
std::vector<Error> plan_fed_graph(const XmlDocument& document, const Variables& root, const NamedValues& parameters,
                                  Plan& plan, const std::vector<Feed>& feeds);

}  // namespace samovar::clover
