#pragma once

#include "runner/distributed/proposal.hpp"
#include "runner/distributed/spark_jobs.hpp"

namespace samovar::distributed {

// Runs the stages before the last, one after another, and records in the assignment what they leave for it.
class StagedRun {
 public:
  // Throws if a folder of parts would replace something else.
  StagedRun(const Plan& plan, const Proposal& proposal, Assignment& assignment, Progress* progress);

  // Throws the error of the first task that has one.
  void run(SparkJobs& jobs);
  // Once the last stage has succeeded: puts the folders of parts in their places, and returns their files.
  std::vector<std::string> publish_parts() const;

 private:
  std::vector<Outcome> run_job(SparkJobs& jobs, Assignment::Kind kind, const std::string& title, size_t tasks);
  void settle_sources(SparkJobs& jobs);
  void find_bounds(SparkJobs& jobs, size_t sorting_stage, size_t next_stage);
  void take(size_t stage, std::vector<Outcome> outcomes);

  const Plan& plan_;
  const Proposal& proposal_;
  Assignment& assignment_;
  Division& division_;
  Progress* progress_;
  std::map<size_t, std::vector<std::string>> parts_;  // By the node that writes them, and by task.
};

}  // namespace samovar::distributed
