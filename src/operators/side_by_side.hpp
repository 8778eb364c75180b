#pragma once

#include "engine/plan.hpp"

namespace samovar {

// Row n has the fields of row n of each input. Inputs of different lengths end the run with `uneven`.
Stream side_by_side(Builder& builder, const std::vector<Stream>& inputs, std::string uneven);

}  // namespace samovar
