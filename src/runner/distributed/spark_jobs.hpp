#pragma once

#include "connect/spark.hpp"
#include "runner/distributed/messages.hpp"

namespace samovar::distributed {

// One run's line to the Spark application. Spark keeps the rows that its stages send while this lives.
class SparkJobs {
 public:
  // `shipment` is the path of one that was saved.
  SparkJobs(const std::string& address, std::string shipment, std::stop_token stop);

  // Runs that many tasks, and returns their outcomes. Throws if Spark gives up, or the run is stopped.
  std::vector<Outcome> run(const std::string& title, const Assignment& assignment, size_t tasks);

 private:
  std::string await_reply(const std::string& work_folder);

  const std::string shipment_;
  const std::stop_token stop_;
  const std::unique_ptr<LineChannel> channel_;
};

}  // namespace samovar::distributed
