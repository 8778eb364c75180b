#pragma once

#include <semaphore>

#include "base/json.hpp"
#include "connect/line_channel.hpp"

namespace samovar::server {

// Starts `samovar worker`, which does all that involves the engine. See runner/worker.hpp for what they say to each
// other. Thread-safe.
class Workers {
 public:
  // How long a worker may take to stop, before it is killed.
  static constexpr std::chrono::seconds grace{10};

  // Takes the folder's lock, which each worker then holds too. So this waits until those of an earlier server are gone.
  Workers(std::string program, std::string folder, const std::string& lock_path, Json session);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  std::unique_ptr<ChildChannel> start(Json request, int output = -1) const;
  // The answer to a request that changes nothing. Throws Error if the worker does.
  Json ask(Json request, std::chrono::seconds patience = std::chrono::seconds(30));

 private:
  std::string program_, folder_;
  int lock_;
  Json session_;
  std::counting_semaphore<> turns_{8};
};

}  // namespace samovar::server
