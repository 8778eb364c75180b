#pragma once

#include "document/document_cache.hpp"
#include "document/variables.hpp"
#include "engine/run_context.hpp"
#include "engine/thread_pool.hpp"
#include "runner/session_options.hpp"

namespace samovar {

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
