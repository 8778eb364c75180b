#pragma once

#include "engine/plan.hpp"

namespace samovar {

// The input has two fields of one type: a parent, or null, and its child. Of several rows for a child the last counts.
// The output pairs each child with itself and with each ancestor, and adds their distance. It is in the order of the
// children, then of the ancestors. A loop ends the run, and so do more links than the memory budget holds.
Stream ancestors(Builder& builder, const Stream& links, Field distance);

}  // namespace samovar
