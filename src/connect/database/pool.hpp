#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "connect/database/connection.hpp"

namespace samovar::db {

// The connections of a root run and of all that it starts. One that comes back is reset by its server, so its next user
// sees nothing of the last. Thread-safe, and it must outlive what it lends.
class Pool {
 public:
  // Dropping the last copy rolls back what is open, and gives the connection back. Soon after `is_cancelled` turns
  // true, calls that wait fail; another thread asks it.
  std::shared_ptr<Connection> take(const Settings& settings, std::function<bool()> is_cancelled);

 private:
  struct Loan {
    std::function<bool()> is_cancelled;
    int ticks_since_cancelled = 0;
  };

  std::unique_ptr<Connection> take_idle(const Settings& settings, const std::string& identity);
  void give_back(std::unique_ptr<Connection> connection, const std::string& identity);
  void watch(const std::stop_token& stop);

  std::mutex mutex_;
  std::multimap<std::string, std::unique_ptr<Connection>> idle_;
  std::map<Connection*, Loan> lent_;
  std::condition_variable_any never_;
  std::jthread watcher_;
};

}  // namespace samovar::db
