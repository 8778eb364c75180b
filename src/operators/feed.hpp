#pragma once

#include "engine/plan.hpp"

namespace samovar {

// Rows from outside a document, which take the place of those of one step. The step does not run.
struct Feed {
  std::string step;  // For Clover, NODE or NODE:PORT.
  std::function<Stream(Builder&)> rows;
};

// The feed's rows with the fields that the step declares: found by name, and converted by their masks. With none
// declared, as they come.
Stream fed_rows(Builder& builder, const Feed& feed, const Schema& declared);

// For a name that is none of `names`.
Error no_such_step(const std::string& step, const std::vector<std::string>& names);

}  // namespace samovar
