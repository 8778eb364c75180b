#pragma once

#include "runner/distributed/messages.hpp"

namespace samovar::distributed {

// In the work folder: the tasks are to stop.
constexpr std::string_view stop_file = "/stop";
// Where a job that runs as this task keeps its checkpoint. Empty if it can keep none.
std::string checkpoint_of(const Assignment& assignment);

// The last stage, here.
Outcome run_last_stage(const Session& session, const Assignment& assignment, const std::stop_token& stop);

// `samovar task`, which a Spark worker starts in a folder that holds the files `shipment`, `assignment` and `input`.
// It leaves `outcome` and `output` there. A fault of the document is an outcome; any other makes Spark try again.
void run_task(const std::string& folder, size_t task, size_t attempt, size_t cores);

}  // namespace samovar::distributed
