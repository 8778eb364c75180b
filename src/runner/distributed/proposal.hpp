#pragma once

#include "connect/spark_options.hpp"
#include "runner/distributed/messages.hpp"
#include "runner/root_run.hpp"

namespace samovar::distributed {

// How a document would run on Spark. Making one reads only the names and a few lines of its files.
struct Proposal {
  Division division;                   // Its ranges are not settled yet.
  std::string whole_why;               // Set if it has no stages.
  std::map<size_t, Listing> listings;  // By node.
};

// Whether its plan is final without a connection, so that finish_for_cut() applies.
bool is_self_contained(const BoundDocument& document);

// A document that is self-contained must be finished, and free of problems.
Proposal propose(const Session& session, const Request& request, const RunSettings& settings, BoundDocument& document,
                 const SparkOptions& options);

// From the shares of the sources.
void count_tasks(Division& division);

// For `explain --engine spark`.
std::string explain(const Proposal& proposal, const Plan& plan, const std::string& unsafe_why);

}  // namespace samovar::distributed
