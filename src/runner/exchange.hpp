#pragma once

#include <stop_token>

#include "operators/arrow_streams.hpp"
#include "operators/feed.hpp"

// Rows that another program gives to the steps of a run, or takes from them.
namespace samovar {

struct StepPath {
  std::string step, path;  // "-" is standard input or output.
  ArrowOutput output;
};

ArrowForm parse_arrow_form(std::string_view name);

// Each waits for its schema when its step is first bound.
std::vector<Feed> arrow_feeds(const std::vector<StepPath>& paths, const std::stop_token& stop);

// Adds those whose steps are in the plan, and removes them from `waiting`. Throws for the others, unless more steps
// will be bound later.
void add_emits(Plan& plan, std::vector<StepPath>& waiting);

// Null if there is none. An empty name stands for the last step.
const std::pair<std::string, std::vector<Stream>>* find_stream(const Plan& plan, const std::string& step);
Error no_such_stream(const Plan& plan, const std::string& step);

}  // namespace samovar
