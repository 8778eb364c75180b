#pragma once

#include <fmt/core.h>

#include "base/json.hpp"
#include "connect/spark.hpp"
#include "server/settings.hpp"

namespace samovar::server {

// The Spark application that the server's runs share. It is up only while one holds it, so an idle server keeps none of
// the cluster. Thread-safe.
class SparkLink {
 public:
  struct Lease {
    std::shared_ptr<SparkApplication> application;
    Json options;  // For the worker. Null for a local run.
  };

  explicit SparkLink(const Settings& settings) : settings_(settings) {}

  bool is_available() const { return !settings_.spark_master.empty(); }
  // Throws if the options of a run or a schedule ask for Spark, and the server has none.
  void require_for(const Json& options) const;
  // May wait for Spark to start.
  Lease lease_for(const Json& options, const std::stop_token& stop);

 private:
  const Settings& settings_;
  Log log_{LogLevel::Minimal, [](LogLevel /*level*/, std::string_view subject, std::string_view text) {
             fmt::print(stderr, "{}: {}\n", subject, text);
           }};
  std::mutex mutex_;
  std::weak_ptr<SparkApplication> application_;
};

}  // namespace samovar::server
