#pragma once

#include "server/accounts.hpp"
#include "server/dispatcher.hpp"
#include "server/schedule/scheduler.hpp"
#include "server/schedule/schedules.hpp"
#include "server/settings.hpp"

namespace samovar::server {

// Makes the folder for the server's database and key, which only this user can enter, and returns it.
std::filesystem::path state_folder(const Settings& settings);

// The parts of one server, and the threads that keep them going.
struct Services {
  explicit Services(const Settings& given);
  ~Services();

  void start();

  const Settings settings;
  const int64_t start_time = now();
  std::stop_source stopping;
  Workspace workspace;
  const std::filesystem::path state;
  Workers workers;
  SparkLink spark;
  Secrets secrets;
  Store store;
  Accounts accounts{store};
  History history{store};
  Queue queue{store, workspace, secrets};
  Dispatcher dispatcher;
  Schedules schedules{store, queue, workspace, secrets};
  Scheduler scheduler{store, queue, workspace, workers};

 private:
  void repeat(std::chrono::milliseconds pause, std::function<void()> chore);
  void forget_old_runs();

  std::vector<std::jthread> chores_;
};

}  // namespace samovar::server
