#pragma once

#include "engine/plan.hpp"

namespace samovar {

// Fails every row, for a step that sends a whole branch to its error hop. The result has no rows.
Stream fail_rows(Builder& builder, const Stream& input, std::string message, std::string field);

}  // namespace samovar
