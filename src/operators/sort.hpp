#pragma once

#include "engine/plan.hpp"
#include "expr/keys.hpp"

namespace samovar {

// A stable sort. A stream that the plan proves to be in that order is returned as it is.
Stream sort(Builder& builder, const Stream& input, const Key& key);

// The key of an operator that sort() added, else null.
const Key* sort_key_of(const Operator& op);

// What a stream that is sorted by this key can be known to be sorted by.
std::vector<SortedColumn> order_of(const Key& key);

}  // namespace samovar
