#pragma once

#include "runner/distributed/messages.hpp"

// Running one stage's share of a plan. Each task has bound and pruned the whole plan for itself.
namespace samovar::distributed {

// The files of blocks that Spark has brought, and that it will take.
struct ShuffleFiles {
  std::string input, output;
};

// Runs one task of a stage before the last, or takes its samples.
void run_fragment(Plan& plan, const Assignment& assignment, size_t task, const ShuffleFiles& shuffle,
                  const std::stop_token& stop, Outcome& outcome);

// Makes the plan that of the last stage: the results and the counts of the other stages take the place of their
// operators.
void keep_last_stage(Plan& plan, const Division& division);

}  // namespace samovar::distributed
