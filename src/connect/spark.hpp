#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <thread>

#include "base/log.hpp"
#include "base/temporary_folder.hpp"
#include "connect/line_channel.hpp"

namespace samovar {

// Starts a master that names the socket of a Spark application which is running already.
constexpr std::string_view spark_socket_prefix = "unix:";

// A Spark application that takes jobs on a private socket: python/samovar/spark, under spark-submit. It ends with this
// object, or with this process.
class SparkApplication {
 public:
  // Waits until it is up. `settings` are NAME=VALUE. `log` gets what Spark prints, and must outlive it.
  SparkApplication(const std::string& master, const std::vector<std::string>& settings, Log& log,
                   const std::stop_token& stop);

  // To stand for the master.
  std::string address() const;
  bool has_ended() const { return has_ended_; }

 private:
  void note(std::string_view line, Log& log);

  TemporaryFolder folder_;
  std::atomic<bool> is_up_ = false, has_ended_ = false;
  std::string cause_;  // Read only once it has ended.
  std::jthread process_;
};

std::unique_ptr<LineChannel> connect_to_spark(const std::string& address);

// For a task: it gets SIGTERM when the process that started it is gone.
void end_with_parent();

}  // namespace samovar
