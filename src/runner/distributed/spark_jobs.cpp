#include "runner/distributed/spark_jobs.hpp"

#include <fcntl.h>

#include "runner/distributed/task.hpp"
#include "runner/json_text.hpp"

namespace samovar::distributed {

using namespace std::chrono_literals;

SparkJobs::SparkJobs(const std::string& address, std::string shipment, std::stop_token stop)
    : shipment_(std::move(shipment)), stop_(std::move(stop)), channel_(connect_to_spark(address)) {}

// Tasks that see the stop file end by themselves, and bring their logs. Closing the line has Spark kill the others.
std::string SparkJobs::await_reply(const std::string& work_folder) {
  std::optional<std::chrono::steady_clock::time_point> end;
  while (true) {
    if (std::optional<std::string> reply = channel_->read(50ms)) return *reply;
    if (stop_.stop_requested() && !end) {
      if (!work_folder.empty())
        LocalFile(work_folder + std::string(stop_file), O_WRONLY | O_CREAT, work_folder).close();
      end = std::chrono::steady_clock::now() + (work_folder.empty() ? 0s : 5s);
    }
    if (end && (std::chrono::steady_clock::now() > *end || channel_->has_ended()))
      throw environment("the run was stopped");
    if (channel_->has_ended()) throw environment("the Spark application has ended");
  }
}

std::vector<Outcome> SparkJobs::run(const std::string& title, const Assignment& assignment, size_t tasks) {
  if (stop_.stop_requested()) throw environment("the run was stopped");
  const TemporaryFolder folder(folder_of(shipment_));
  save(assignment, folder.path() + "/assignment");
  const std::vector<Exchange>& exchanges = assignment.division.cut.exchanges;
  const bool is_stage = assignment.kind == Assignment::Kind::Stage;
  std::vector<size_t> inputs;
  bool sends = false;
  for (size_t i = 0; i < exchanges.size() && (is_stage || assignment.kind == Assignment::Kind::Sample); ++i) {
    if (exchanges[i].is_shuffled() && exchanges[i].to_stage == assignment.stage) inputs.push_back(i);
    sends |= is_stage && exchanges[i].is_shuffled() && exchanges[i].from_stage == assignment.stage;
  }
  JsonObject job;
  job.text("title", title).text("shipment", shipment_).text("folder", folder.path()).plain("tasks", tasks);
  job.plain("stage", assignment.stage).plain("sends", sends).objects("inputs", inputs, [&](size_t number) {
    return JsonObject().plain("stage", exchanges[number].from_stage).plain("exchange", number);
  });
  channel_->write(job.finish());
  if (const std::string fault = await_reply(assignment.work_folder); !fault.empty())
    throw environment("Spark: {}", fault);
  std::vector<Outcome> outcomes;
  for (size_t task = 0; task < tasks; ++task)
    outcomes.push_back(restore<Outcome>(fmt::format("{}/{}", folder.path(), task)));
  return outcomes;
}

}  // namespace samovar::distributed
