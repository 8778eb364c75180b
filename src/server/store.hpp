#pragma once

#include <map>
#include <mutex>

#include "base/json.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace samovar::server {

// Times are kept as milliseconds since 1970.
int64_t now();

// The server's SQLite database. Thread-safe.
class Store {
 public:
  using Values = std::initializer_list<Json>;

  // Creates or upgrades it. Refuses one of a later release.
  explicit Store(const std::string& path);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  // The rows, as objects. Arrays and objects are bound as text, and a column declared as JSON comes back parsed.
  Json all(const std::string& sql, Values values = {});
  // The first row, or null.
  Json one(const std::string& sql, Values values = {});
  void run(const std::string& sql, Values values = {}) { all(sql, values); }

  // Every commit outlives the process. One that is synced also outlives the machine.
  enum class Commit { Quick, Synced };
  // All of `work` takes effect, or none. Other threads wait. It may be nested.
  void transaction(Commit commit, const std::function<void()>& work);

 private:
  void check(int code) const;

  std::recursive_mutex mutex_;
  std::string path_;
  sqlite3* database_ = nullptr;
  std::map<std::string, sqlite3_stmt*> statements_;
};

}  // namespace samovar::server
