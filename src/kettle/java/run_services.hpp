#pragma once

#include "connect/java/services.hpp"
#include "kettle/document_run.hpp"

namespace samovar::db {
class Connection;
}

namespace samovar::kettle {

// What Java's Trans, Job and Database reach of a run: its variables, its result, its connections, the runs above it,
// and children. For one thread.
class RunServices {
 public:
  explicit RunServices(DocumentRun& run);
  RunServices(const RunServices&) = delete;
  RunServices& operator=(const RunServices&) = delete;

  const java::Object& handle() { return services_.handle(); }
  // Of what Rows.tablesOf gives.
  ResultRows rows_from_java(const java::Object& tables) const;

 private:
  using Arguments = java::Services::Arguments;

  void define_facts();
  void define_databases();
  java::Object above(DocumentRun* run);
  java::Object run_child(Arguments given);
  java::Object result_to_java(const Result& result) const;
  java::Object table_to_java(const Schema& schema, const Batch& batch) const;

  DocumentRun& run_;
  java::Services services_;
  std::map<const DocumentRun*, std::unique_ptr<RunServices>> above_;
  std::map<std::string, std::shared_ptr<db::Connection>> connections_;
};

}  // namespace samovar::kettle
