#pragma once

#include "engine/plan.hpp"

namespace samovar {

// A random sample of at most `size` rows, which is above zero. `random` gives numbers from 0 to below 1.
Stream reservoir_sample(Builder& builder, const Stream& input, int64_t size, std::function<double()> random);

}  // namespace samovar
