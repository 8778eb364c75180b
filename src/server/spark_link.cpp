#include "server/spark_link.hpp"

#include <filesystem>

#include "base/error.hpp"
#include "connect/spark_options.hpp"

namespace samovar::server {
namespace {

bool asks_for_spark(const Json& options) { return text_member(options, "engine") == "spark"; }

}  // namespace

void SparkLink::require_for(const Json& options) const {
  if (asks_for_spark(options) && !is_available()) throw invalid("this server has no Spark: start it with --master");
}

SparkLink::Lease SparkLink::lease_for(const Json& options, const std::stop_token& stop) {
  if (!asks_for_spark(options)) return {};
  require_for(options);
  std::string folder = settings_.spark_work_folder;
  if (!folder.empty() && folder != no_work_folder) folder = std::filesystem::absolute(folder);
  Lease lease{nullptr, {{"master", settings_.spark_master}, {"work_dir", folder}}};
  if (settings_.spark_master.starts_with(spark_socket_prefix)) return lease;
  const std::lock_guard lock(mutex_);
  lease.application = application_.lock();
  if (!lease.application || lease.application->has_ended()) {
    lease.application =
        std::make_shared<SparkApplication>(settings_.spark_master, settings_.spark_settings, log_, stop);
    application_ = lease.application;
  }
  lease.options["master"] = lease.application->address();
  return lease;
}

}  // namespace samovar::server
