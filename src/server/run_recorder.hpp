#pragma once

#include "server/store.hpp"

namespace samovar::server {

// Keeps what one run's worker says, within limits, and with the run's secret parameters blanked out.
class RunRecorder {
 public:
  RunRecorder(Store& store, int64_t run, std::vector<std::string> secrets)
      : store_(store), run_(run), secrets_(std::move(secrets)) {}

  void add_line(Json line);
  void add_entry_event(Json event);
  void blank_secrets(Json& value) const;
  // Stores what was added.
  void flush();

 private:
  Store& store_;
  int64_t run_;
  std::vector<std::string> secrets_;
  Json lines_ = Json::array(), events_ = Json::array();
  size_t stored_lines_ = 0, stored_events_ = 0, log_bytes_ = 0;
};

}  // namespace samovar::server
