#pragma once

#include <condition_variable>

#include "document/document_cache.hpp"
#include "server/history.hpp"
#include "server/secrets.hpp"
#include "server/workspace.hpp"

namespace samovar::server {

// A run or a sweep that somebody wants.
struct Order {
  std::filesystem::path document;
  std::string source;  // In place of the file's bytes.
  Json parameters = Json::object();
  Json table;  // For a sweep: more parameters for each row.
  // Those of a schedule, and arguments, repository and keeps_output.
  Json options = Json::object();
  std::string account, schedule, idempotency_key;
  bool is_held = false;  // Until it is released.
};

// The life of each run, as rows of the store:
//
//   held -> queued -> running -> succeeded | failed | stopped | interrupted
//
// A run is `running` on disk before its worker starts, and never goes back, so it starts at most once. Another attempt
// is another run. A sweep is a run that ends with the last of its rows. Thread-safe.
class Queue {
 public:
  Queue(Store& store, const Workspace& workspace, const Secrets& secrets)
      : store_(store), workspace_(workspace), secrets_(secrets) {}

  std::shared_ptr<const XmlDocument> document(const std::filesystem::path& path);

  // The id of the new run, or of the account's earlier one with that key.
  int64_t accept(const Order& order);
  // Records one that did not start, with the status "skipped" or "failed".
  void record(const Order& order, const std::string& status, const std::string& reason);
  void release(int64_t id);
  // Another attempt at a run, or at a sweep's rows that did not succeed. Returns the id to follow.
  int64_t repeat(int64_t id, const std::string& account, bool resumes);
  // Ends what has not started of a run or a sweep, and returns the ids of the rest.
  std::vector<int64_t> withdraw(int64_t id);

  // The whole row of the next run, which is now running; or null.
  Json claim();
  // `outcome` has status, and may have error, report and row_count.
  void finish(int64_t id, const Json& outcome, bool may_retry = true);
  // For runs that an earlier server left.
  void mark_interrupted();

  // Returns when that run may have changed since `seen`, which it updates, or after `patience`. The id 0 stands for
  // new work in the queue.
  void wait_for_change(int64_t id, uint64_t& seen, std::chrono::milliseconds patience);
  void announce(int64_t id);

  // Called inside the transaction that ends a run for good, unless it is a sweep's row, with its whole row.
  std::function<void(const Json&)> on_end;

 private:
  struct Signal {
    std::condition_variable changed;
    uint64_t version = 1;
  };

  int64_t insert(const Order& order, const std::string& status);
  int64_t add_attempt(int64_t id, const Json& account, int64_t not_before, bool resumes);
  void end_sweep_if_done(int64_t id);
  Signal& signal_of(int64_t id) { return signals_.at(id == 0 ? 0 : 1 + (id % (signals_.size() - 1))); }

  Store& store_;
  const Workspace& workspace_;
  const Secrets& secrets_;
  DocumentCache documents_;
  std::mutex mutex_;
  std::array<Signal, 256> signals_;
};

}  // namespace samovar::server
