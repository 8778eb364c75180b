#pragma once

#include "connect/spark.hpp"
#include "connect/spark_options.hpp"
#include "runner/root_run.hpp"

namespace samovar::distributed {

// One command's use of Spark. Thread-safe.
class Cluster {
 public:
  Cluster(const Session& session, SparkOptions options);

  // Starts the application if it has none, and returns its address. The first run does so too.
  std::string connect(const std::stop_token& stop);
  // For run_document: in place of the run of a document that is bound.
  // Its failures are in the report.
  void run(BoundDocument& document, const Request& request, const RunSettings& settings,
           const CheckpointPlace& checkpoint, RunReport& report);
  // Of a document without problems.
  std::string explain(BoundDocument& document, const Request& request) const;

 private:
  using Documents = std::vector<std::shared_ptr<const XmlDocument>>;

  void send(BoundDocument& document, const Request& request, const RunSettings& settings,
            const CheckpointPlace& checkpoint, RunReport& report);
  std::string shipment_of(const Documents& documents);
  std::string work_folder(const Plan& plan, bool is_shared_by_runs);

  const Session& session_;
  const SparkOptions options_;
  std::mutex mutex_;
  std::optional<TemporaryFolder> own_folder_, shared_folder_;
  std::string work_folder_;
  std::map<Documents, std::string> shipments_;
  std::optional<SparkApplication> application_;  // Ends first, with its tasks.
};

}  // namespace samovar::distributed
