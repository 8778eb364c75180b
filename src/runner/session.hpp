#pragma once

#include "document/document_cache.hpp"
#include "document/variables.hpp"
#include "engine/run_context.hpp"
#include "engine/thread_pool.hpp"

namespace samovar {

// What a front door may set. An empty member is taken from kettle.properties, or else has its default.
struct SessionOptions {
  std::string memory;  // Such as 512M.
  size_t threads = 0;
  size_t batch_rows = 0;
  std::vector<std::string> path_maps;
  std::string charset, locale;
};

// The settings, threads, memory and parsed documents that the runs of one command share.
class Session {
 public:
  Session(const SessionOptions& options, Log& log);

  const Variables& variables() const { return variables_; }
  const Resources& resources() const { return resources_; }
  DocumentCache& documents() const { return documents_; }

 private:
  Variables variables_;
  ThreadPool pool_;
  MemoryBudget memory_;
  Resources resources_;
  mutable DocumentCache documents_;
};

}  // namespace samovar
