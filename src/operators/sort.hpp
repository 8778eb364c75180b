#pragma once

#include "engine/plan.hpp"
#include "expr/keys.hpp"

namespace samovar {

// A stable sort. A stream that the plan proves to be in that order is returned as it is.
Stream sort(Builder& builder, const Stream& input, const Key& key);

// What a stream that is sorted by this key can be known to be sorted by.
std::vector<SortedColumn> order_of(const Key& key);

}  // namespace samovar
