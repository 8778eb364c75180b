#pragma once

#include "base/log.hpp"
#include "base/memory_budget.hpp"
#include "connect/file_system.hpp"
#include "data/value_settings.hpp"

namespace samovar {

class ThreadPool;
namespace db {
class Databases;
class Pool;
}  // namespace db

// What a root run shares with the runs that it starts.
struct Resources {
  Log& log;
  ThreadPool& pool;
  MemoryBudget& memory;
  ValueSettings values;
  std::vector<PathMap> path_maps;
  std::string spill_folder;
  size_t threads;
  // How many rows an operator puts in a batch that it makes. Results never depend on it.
  size_t batch_rows;
  std::shared_ptr<db::Pool> connections;
  std::shared_ptr<const remote::Access> servers;
  bool rewrites = true;  // If not, every step does all of its work as drawn.
};

// Numbers the files that rows come from. Thread-safe.
class Origins {
 public:
  // For make_origin. Each reading of a file gets a new number.
  size_t add_file(std::string name);
  // `"orders.csv", line 12`
  std::string describe(int64_t origin) const;

 private:
  mutable std::mutex mutex_;
  std::vector<std::string> files_;
};

// The surroundings of one transformation or graph, from its binding to its end.
struct RunContext : Resources {
  explicit RunContext(const Resources& resources) : Resources(resources), files(path_maps, cancelled, servers) {}

  std::atomic<bool> cancelled = false;
  FileSystem files;
  Origins origins;
  std::shared_ptr<db::Databases> databases;  // Made by the first step that needs one.
};

}  // namespace samovar
